// IREE's TOSA importer holds i48 in i64. Such values must still get in and out.
// difftest-format: 1
// difftest-run: {"args": [[[[-32768, 32767, -32768], [5, -7, 0]]], [[[32767], [-32768], [32767]]], [-5000000000, 4294967295]]}
func.func @main(%a: tensor<1x2x3xi16>, %b: tensor<1x3x1xi16>, %c: tensor<2xi48>) -> (tensor<1x2x1xi48>, tensor<2xi32>) {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %product = tosa.matmul %a, %b, %zero, %zero : (tensor<1x2x3xi16>, tensor<1x3x1xi16>, tensor<1xi16>, tensor<1xi16>) -> tensor<1x2x1xi48>
  %multiplier = "tosa.const"() <{values = dense<3> : tensor<1xi16>}> : () -> tensor<1xi16>
  %shift = "tosa.const"() <{values = dense<20> : tensor<1xi8>}> : () -> tensor<1xi8>
  %from = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
  %to = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %scaled = tosa.rescale %c, %multiplier, %shift, %from, %to {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = false} : (tensor<2xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi32>) -> tensor<2xi32>
  return %product, %scaled : tensor<1x2x1xi48>, tensor<2xi32>
}
