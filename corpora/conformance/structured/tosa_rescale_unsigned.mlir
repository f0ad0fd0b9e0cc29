// An unsigned input, and an unsigned result that saturates. Their zero points are unsigned too.
// difftest-format: 1
// difftest-run: {"args": [[72, -39, -26, -35, 60, -22, -55]], "expect": [[-43, 65, 75, 68, -52, 78, 53], [-6272, 16640, 21632, 18176, -10880, 23168, 10496]]}
// difftest-run: {"args": [[127, 0, -128, 127, -128, 127, -1]], "expect": [[-2, -97, -1, -2, -1, -2, 94], [-1, 31616, 0, -1, 0, -1, 31232]]}
func.func @main(%arg0: tensor<7xi8>) -> (tensor<7xi16>, tensor<7xi16>) {
  %0 = "tosa.const"() <{values = dense<1610612736> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<31> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<22> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.const"() <{values = dense<-126> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %5 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %6 = "tosa.const"() <{values = dense<-32768> : tensor<1xi16>}> : () -> tensor<1xi16>
  %7 = tosa.rescale %arg0, %0, %1, %3, %5 {input_unsigned = true, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<7xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi16>) -> tensor<7xi16>
  %8 = tosa.rescale %arg0, %0, %2, %4, %6 {input_unsigned = false, output_unsigned = true, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<7xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi16>) -> tensor<7xi16>
  return %7, %8 : tensor<7xi16>, tensor<7xi16>
}
