// convert_conv2d_to_img2col makes an invalid batch_matvec of a depthwise convolution with a batch of 2
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=transform.structured.convert_conv2d_to_img2col,via=reference", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "'linalg.batch_matvec' op inferred input/output operand #1 has shape's dimension #0 to be 2, but found 1"
// difftest-blame: "mlir:transform.structured.convert_conv2d_to_img2col"
// difftest-root: "mlir:transform.structured.convert_conv2d_to_img2col: an op inferred operand #N has shape's dimension #N to be N, but found N"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'linalg.batch_matvec' op inferred operand #N has shape's dimension #N to be N, but found N"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 6.1
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/225252"
// difftest-analysis: "The rewrite merges the batch and the channels of the input into one dimension, but leaves the filter with one row for each channel. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[[[-101]]], [[[-1]]]], [[[127]]], [[[[-127]]], [[[8]]]]], "expect": [[[[[102]]], [[[-119]]]]]}
func.func @main(%arg0: tensor<2x1x1x1xi8>, %arg1: tensor<1x1x1xi8>, %arg2: tensor<2x1x1x1xi8>) -> tensor<2x1x1x1xi8> {
  %0 = linalg.depthwise_conv_2d_nhwc_hwc ins(%arg0, %arg1 : tensor<2x1x1x1xi8>, tensor<1x1x1xi8>) outs(%arg2 : tensor<2x1x1x1xi8>) -> tensor<2x1x1x1xi8>
  return %0 : tensor<2x1x1x1xi8>
}
