"""LLVM IR that stands in for a C library and a `main`, in a program for an emulator."""

from collections.abc import Sequence

from difftest_backends.llvm.targets import Emulator


def _byte_loop(name: str, source: str, byte: str) -> str:
    """Goes downwards if that keeps an overlapping source intact."""
    return f"""
define ptr @{name}(ptr %to, {source} %from, i64 %count) nounwind {{
entry:
  %down = {"icmp ugt ptr %to, %from" if source == "ptr" else "freeze i1 false"}
  br label %test
test:
  %done = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp ult i64 %done, %count
  br i1 %more, label %step, label %end
step:
  %next = add i64 %done, 1
  %from_end = sub i64 %count, %next
  %at = select i1 %down, i64 %from_end, i64 %done
  {byte}
  %place = getelementptr i8, ptr %to, i64 %at
  store i8 %byte, ptr %place
  br label %test
end:
  ret ptr %to
}}
"""


def runtime(emulator: Emulator) -> str:
    """What `@main` and compiled code need of a C library. To be compiled at -O0."""
    copy = "%source = getelementptr i8, ptr %from, i64 %at\n  %byte = load i8, ptr %source"
    code = ", ".join(f"i32 u0x{word:08X}" for word in emulator.system_call)
    transfers = "".join(
        f"""
define i64 @{name}(i64 %file, ptr %bytes, i64 %count) nounwind {{
  %moved = call i64 @system_call(i64 %file, ptr %bytes, i64 %count, i64 {number})
  ret i64 %moved
}}
"""
        for name, number in (("read", 63), ("write", 64))
    )
    return f"""; Machine code: a Linux system call, with its number last.
@system_call = hidden constant [3 x i32] [{code}], section ".text.system_call", align 4

define void @_start() nounwind {{
  %status = call i32 @main()
  %word = zext i32 %status to i64
  call i64 @system_call(i64 %word, ptr null, i64 0, i64 93)
  unreachable
}}
{transfers}{_byte_loop("memset", "i32", "%byte = trunc i32 %from to i8")}\
{_byte_loop("memmove", "ptr", copy)}
@memcpy = alias ptr (ptr, ptr, i64), ptr @memmove
"""


def main(names: Sequence[str], words: int, calls: int, size: int) -> str:
    """Reads `size` bytes, makes the calls that they start with, and writes them back."""
    declarations = "\n".join(f"declare void @{name}()" for name in names)
    return f"""
{declarations}
@functions = constant [{len(names)} x ptr] [{", ".join(f"ptr @{name}" for name in names)}]
@stream = global [{size} x i8] zeroinitializer, align 16

define i1 @transfer(ptr %move, i64 %file) nounwind {{
entry:
  br label %step
step:
  %done = phi i64 [ 0, %entry ], [ %next, %step ]
  %place = getelementptr i8, ptr @stream, i64 %done
  %left = sub i64 {size}, %done
  %moved = call i64 %move(i64 %file, ptr %place, i64 %left)
  %next = add i64 %done, %moved
  %progress = icmp sgt i64 %moved, 0
  %short = icmp ne i64 %next, {size}
  %more = and i1 %progress, %short
  br i1 %more, label %step, label %end
end:
  ret i1 %short
}}

define i32 @main() nounwind {{
entry:
  %unread = call i1 @transfer(ptr @read, i64 0)
  br i1 %unread, label %end, label %call
call:
  %number = phi i64 [ 0, %entry ], [ %next, %call ]
  %index.at = getelementptr [{words + 5} x i64], ptr @stream, i64 %number
  %start.at = getelementptr i64, ptr %index.at, i64 1
  %record = getelementptr i64, ptr %index.at, i64 2
  %index = load i64, ptr %index.at
  %start = load i64, ptr %start.at
  %function.at = getelementptr ptr, ptr @functions, i64 %index
  %function = load ptr, ptr %function.at
  %memory = getelementptr i8, ptr @stream, i64 %start
  call void @call_sets(ptr %function, ptr %record, ptr %memory)
  %next = add i64 %number, 1
  %more = icmp ult i64 %next, {calls}
  br i1 %more, label %call, label %write
write:
  %unwritten = call i1 @transfer(ptr @write, i64 1)
  br label %end
end:
  %failed = phi i1 [ true, %entry ], [ %unwritten, %write ]
  %status = zext i1 %failed to i32
  ret i32 %status
}}
"""
