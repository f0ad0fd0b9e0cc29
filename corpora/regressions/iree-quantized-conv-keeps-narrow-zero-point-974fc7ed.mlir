// LinalgQuantizedConvToConv makes an invalid arith.muli for an int16 tosa.conv2d with a weight zero point
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "iree:explore", "backend": "iree:llvm-cpu,cpu=generic,storage=bytes", "pipeline": "source", "passes": [], "junk": 4294967300}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "wrong", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-message: "'arith.muli' op requires the same type for all operands and results"
// difftest-blame: "iree:LinalgQuantizedConvToConv"
// difftest-timeout: 120.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'arith.muli' op requires the same type for all operands and results"}}
// difftest-learned-timeout: 34.4
// difftest-right: []
// difftest-versions: {"iree-compile": "3.14.0rc20261115", "commit": "5332c68297a6", "assertions": "off", "iree-base-runtime": "3.14.0", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 4, "options": ["-b", "iree:explore"]}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "The `muli` in the error has an i64 and an i32 operand. It probably comes from `applyZeroPoint`, which multiplies a sum of the accumulator's type by the i32 zero point without extending that. TOSA allows a zero point on the i8 weights of an int16 convolution. With a zero point of 0, this function compiles and is right. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[[[-1234]]]], [[[[39]]]], [-1345851]], "expect": [[[[[-1384105]]]]]}
func.func @main(%arg0: tensor<1x1x1x1xi16>, %arg1: tensor<1x1x1x1xi8>, %arg2: tensor<1xi48>) -> tensor<1x1x1x1xi48> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %1 = arith.constant dense<8> : tensor<1xi8>
  %2 = tosa.conv2d %arg0, %arg1, %arg2, %0, %1 {acc_type = i48, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x1x1x1xi16>, tensor<1x1x1x1xi8>, tensor<1xi48>, tensor<1xi16>, tensor<1xi8>) -> tensor<1x1x1x1xi48>
  return %2 : tensor<1x1x1x1xi48>
}
