// tosa.intdiv is signed and rounds toward zero. Each row has one divisor, which is broadcast.
// difftest-format: 1
// difftest-run: {"args": [[[7, -7, -2147483648], [7, -7, 2147483647]], [[2], [-2]]], "expect": [[[3, -3, -1073741824], [-3, 3, -1073741823]]]}
// difftest-run: {"args": [[[0, -2147483647, 5], [-1, -2147483648, 6]], [[-1], [-2147483648]]], "expect": [[[0, 2147483647, -5], [0, 1, 0]]]}
func.func @main(%a: tensor<2x3xi32>, %b: tensor<2x1xi32>) -> tensor<2x3xi32> {
  %q = tosa.intdiv %a, %b : (tensor<2x3xi32>, tensor<2x1xi32>) -> tensor<2x3xi32>
  return %q : tensor<2x3xi32>
}
