; Clears the bits that do not count, and writes the bytes to standard output.
define void @show(ptr %bytes, ptr %mask, i64 %count) {
entry:
  br label %step
step:
  %at = phi i64 [ 0, %entry ], [ %next, %step ]
  %byte.at = getelementptr i8, ptr %bytes, i64 %at
  %keep.at = getelementptr i8, ptr %mask, i64 %at
  %byte = load i8, ptr %byte.at
  %keep = load i8, ptr %keep.at
  %kept = and i8 %byte, %keep
  store i8 %kept, ptr %byte.at
  %next = add i64 %at, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %step, label %end
end:
  call i64 @write(i64 1, ptr %bytes, i64 %count)
  ret void
}
