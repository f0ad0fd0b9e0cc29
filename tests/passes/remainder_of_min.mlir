// The most negative value leaves the remainder 0 when divided by -1, though LLVM's srem may trap.
// difftest-format: 1
// difftest-run: {"args": [[-2147483648, -7, 7], [-1, -1, -2], -128, 1], "expect": [[0, 0, 1], 0, 0]}
func.func @main(%a: tensor<3xi32>, %b: tensor<3xi32>, %c: i8, %d: i1) -> (tensor<3xi32>, i8, i1) {
  %minus_one = arith.constant -1 : i8
  %0 = arith.remsi %a, %b : tensor<3xi32>
  %1 = arith.remsi %c, %minus_one : i8
  %2 = arith.remsi %d, %d : i1
  return %0, %1, %2 : tensor<3xi32>, i8, i1
}
