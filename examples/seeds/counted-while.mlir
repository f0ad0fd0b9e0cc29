// A while loop that counts, and returns its counter.
// For: test-scf-uplift-while-to-for
func.func @counted_while(%a: i32, %n: i8) -> (index, i32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %end = arith.index_cast %n : i8 to index
  %r:2 = scf.while (%i = %c0, %x = %a) : (index, i32) -> (index, i32) {
    %go = arith.cmpi slt, %i, %end : index
    scf.condition(%go) %i, %x : index, i32
  } do {
  ^bb0(%i: index, %x: i32):
    %y = arith.muli %x, %a : i32
    %next = arith.addi %i, %c2 : index
    scf.yield %next, %y : index, i32
  }
  return %r#0, %r#1 : index, i32
}
