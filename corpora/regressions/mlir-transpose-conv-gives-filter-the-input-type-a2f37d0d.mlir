// transform.structured.transpose_conv2d gives the transposed filter the input's element type
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=transform.structured.transpose_conv2d,via=reference", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "'linalg.yield' op type of yield operand 1 ('i16') doesn't match the element type of the enclosing linalg.generic op ('i8')"
// difftest-blame: "mlir:transform.structured.transpose_conv2d"
// difftest-root: "mlir:transform.structured.transpose_conv2d: an op type of yield operand N ('T') doesn't match the element type of the enclosing linalg.generic op ('T')"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'linalg.yield' op type of yield operand N ('T') doesn't match the element type of the enclosing linalg.generic op ('T')"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 5.3
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "`transposeConv2DHelper` creates the destination of the filter's `linalg.transpose` with the element type of operand 0. The IR is invalid whenever the input and the filter differ in type. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[[[-48]]]], [[[[2048]]]], [[[[2]]]]], "expect": [[[[[-32766]]]]]}
func.func @main(%arg0: tensor<1x1x1x1xi8>, %arg1: tensor<1x1x1x1xi16>, %arg2: tensor<1x1x1x1xi16>) -> tensor<1x1x1x1xi16> {
  %0 = linalg.conv_2d_nhwc_fhwc ins(%arg0, %arg1 : tensor<1x1x1x1xi8>, tensor<1x1x1x1xi16>) outs(%arg2 : tensor<1x1x1x1xi16>) -> tensor<1x1x1x1xi16>
  return %0 : tensor<1x1x1x1xi16>
}
