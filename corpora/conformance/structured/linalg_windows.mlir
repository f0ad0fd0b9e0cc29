// Pads an image, convolves it with a stride and a dilation, and takes unsigned maxima of its windows.
// difftest-format: 1
// difftest-run: {"args": [[[[[38], [-1], [48]], [[-89], [-64], [60]], [[72], [111], [67]]]], [[[[-7, 45]], [[-27, -52]]], [[[-40, 29]], [[100, -96]]]], 126, [170, 173]], "expect": [[[[[-834, -4215], [8526, -12834], [6566, -11413]], [[2993, -11296], [5376, -18136], [6268, -13832]]]], [[[[-1], [126]], [[-1], [126]], [[-64], [126]]]]]}
!padded = tensor<1x4x5x1xi8>
!sums = tensor<1x2x3x2xi32>
!maxima = tensor<1x3x2x1xi8>
func.func @main(%image: tensor<1x3x3x1xi8>, %filter: tensor<2x2x1x2xi8>, %zero: i8, %bias: tensor<2xi32>) -> (!sums, !maxima) {
  %padded = tensor.pad %image low[0, 1, 0, 0] high[0, 0, 2, 0] {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    tensor.yield %zero : i8
  } : tensor<1x3x3x1xi8> to !padded
  %empty = tensor.empty() : !sums
  %start = linalg.broadcast ins(%bias : tensor<2xi32>) outs(%empty : !sums) dimensions = [0, 1, 2]
  %sums = linalg.conv_2d_nhwc_hwcf {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%padded, %filter : !padded, tensor<2x2x1x2xi8>) outs(%start : !sums) -> !sums
  %window = tensor.empty() : tensor<2x2xi8>
  %least = arith.constant dense<0> : !maxima
  %maxima = linalg.pooling_nhwc_max_unsigned {strides = dense<[1, 2]> : tensor<2xi64>}
      ins(%padded, %window : !padded, tensor<2x2xi8>) outs(%least : !maxima) -> !maxima
  return %sums, %maxima : !sums, !maxima
}
