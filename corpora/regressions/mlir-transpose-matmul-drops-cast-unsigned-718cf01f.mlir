// transform.structured.transpose_matmul drops cast = cast_unsigned
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=transform.structured.transpose_matmul,via=reference", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "wrong values after transform.structured.transpose_matmul"
// difftest-blame: "mlir:transform.structured.transpose_matmul"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[[-128]]]
// difftest-learned-timeout: 5.0
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "`transposeMatmul` builds the new op from the operands alone, so it gets the default `cast_signed`, and the byte 128 is read as -128. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[1]], [[-128]], [[0]]], "expect": [[[128]]]}
func.func @main(%arg0: tensor<1x1xi8>, %arg1: tensor<1x1xi8>, %arg2: tensor<1x1xi16>) -> tensor<1x1xi16> {
  %0 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%arg0, %arg1 : tensor<1x1xi8>, tensor<1x1xi8>) outs(%arg2 : tensor<1x1xi16>) -> tensor<1x1xi16>
  return %0 : tensor<1x1xi16>
}
