// A dilated convolution with i4 weights, and a rescale for each channel that rounds twice.
// difftest-format: 1
// difftest-run: {"args": [[[[[43, 78], [-123, 78], [-8, 3], [33, -55], [122, -115]], [[-57, -30], [18, -24], [-95, -117], [-128, -116], [-90, 127]], [[-80, 39], [64, -68], [-56, -17], [-61, 121], [-83, 101]], [[76, 88], [-99, -28], [32, -2], [42, 45], [41, -113]]]]], "expect": [[[[[-59, -66, -27], [-7, 16, -8], [18, 31, -3], [43, 11, 2]], [[29, 40, 2], [-16, -59, -18], [-60, -83, -19], [-38, -18, -8]]]]]}
// difftest-run: {"args": [[[[[-1, -1], [-128, 0], [0, 127], [-128, 127], [-128, 0]], [[-1, -1], [127, -1], [127, 127], [0, -128], [127, 127]], [[127, -128], [127, 127], [-1, 127], [127, 127], [0, 127]], [[127, 127], [127, -1], [0, 127], [127, 0], [-128, 0]]]]], "expect": [[[[[-25, -53, -21], [-42, -108, -5], [-59, -21, -17], [-48, -128, -36]], [[14, -13, 32], [-48, -45, -9], [26, 35, 40], [-76, -128, -28]]]]]}
func.func @main(%arg0: tensor<1x4x5x2xi8>) -> tensor<1x2x4x3xi8> {
  %0 = "tosa.const"() <{values = dense<-7> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = "tosa.const"() <{values = dense<0> : tensor<1xi4>}> : () -> tensor<1xi4>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %3 = "tosa.const"() <{values = dense<[[[[1, -1], [7, -7]], [[2, -2], [3, -3]]], [[[4, -4], [5, -5]], [[6, -6], [0, -7]]], [[[1, -1], [7, 0]], [[2, -2], [3, -3]]]]> : tensor<3x2x2x2xi4>}> : () -> tensor<3x2x2x2xi4>
  %4 = "tosa.const"() <{values = dense<[100, -50, 7]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %5 = tosa.conv2d %arg0, %3, %4, %0, %1 {acc_type = i32, dilation = array<i64: 1, 2>, pad = array<i64: 0, 0, 1, 0>, stride = array<i64: 2, 1>} : (tensor<1x4x5x2xi8>, tensor<3x2x2x2xi4>, tensor<3xi32>, tensor<1xi8>, tensor<1xi4>) -> tensor<1x2x4x3xi32>
  %6 = "tosa.const"() <{values = dense<[1518500250, 1073741824, 2040109466]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %7 = "tosa.const"() <{values = dense<[35, 34, 36]> : tensor<3xi8>}> : () -> tensor<3xi8>
  %8 = tosa.rescale %5, %6, %7, %2, %0 {input_unsigned = false, output_unsigned = false, per_channel = true, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<1x2x4x3xi32>, tensor<3xi32>, tensor<3xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x2x4x3xi8>
  return %8 : tensor<1x2x4x3xi8>
}
