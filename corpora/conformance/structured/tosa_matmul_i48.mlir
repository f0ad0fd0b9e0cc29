// Products of i16 are summed in i48, and scaled with a multiplier of 16 bits.
// difftest-format: 1
// difftest-run: {"args": [[[[-10175, 23511], [-18807, -10663], [-29770, 19244]], [[2229, -6620], [27330, 6163], [30396, 15562]]]], "expect": [[[[6017, -544, 6925], [-544, 4285, 3252], [6925, 3252, 11521]], [[447, 184, -323], [184, 7196, 8496], [-323, 8496, 10691]]]]}
// difftest-run: {"args": [[[[32767, 32767], [-1, 32767], [32767, -32768]], [[32767, 32767], [-32768, 0], [-32768, 32767]]]], "expect": [[[[19688, 9844, 0], [9844, 9844, -9844], [0, -9844, 19688]], [[19688, -9844, 0], [-9844, 9845, 9845], [0, 9845, 19688]]]]}
func.func @main(%arg0: tensor<2x3x2xi32>) -> tensor<2x3x3xi16> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %1 = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
  %2 = tosa.cast %arg0 : (tensor<2x3x2xi32>) -> tensor<2x3x2xi16>
  %3 = tosa.transpose %2 {perms = array<i32: 0, 2, 1>} : (tensor<2x3x2xi16>) -> tensor<2x2x3xi16>
  %4 = tosa.matmul %2, %3, %0, %0 : (tensor<2x3x2xi16>, tensor<2x2x3xi16>, tensor<1xi16>, tensor<1xi16>) -> tensor<2x3x3xi48>
  %5 = tosa.identity %4 : (tensor<2x3x3xi48>) -> tensor<2x3x3xi48>
  %6 = "tosa.const"() <{values = dense<19689> : tensor<1xi16>}> : () -> tensor<1xi16>
  %7 = "tosa.const"() <{values = dense<31> : tensor<1xi8>}> : () -> tensor<1xi8>
  %8 = tosa.rescale %5, %6, %7, %1, %0 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = false} : (tensor<2x3x3xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi16>) -> tensor<2x3x3xi16>
  return %8 : tensor<2x3x3xi16>
}
