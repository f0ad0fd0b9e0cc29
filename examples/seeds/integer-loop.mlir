// A loop that counts in i32, with a step that need not divide its range.
// For: scf-for-loop-peeling
func.func @integer_loop(%a: i32, %n: i8) -> i32 {
  %c0 = arith.constant 0 : i32
  %c3 = arith.constant 3 : i32
  %end = arith.extui %n : i8 to i32
  %r = scf.for %i = %c0 to %end step %c3 iter_args(%sum = %a) -> (i32) : i32 {
    %next = arith.addi %sum, %i : i32
    scf.yield %next : i32
  }
  return %r : i32
}
