// Vectorising a tensor.insert_slice ignores its strides
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=transform.structured.vectorize_children_and_apply_patterns,via=reference", "pipeline": "source", "passes": [], "junk": 433791696998}
// difftest-builds: {"mlir-opt 19.1.7": "right", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "right"}
// difftest-message: "wrong values after transform.structured.vectorize_children_and_apply_patterns"
// difftest-blame: "mlir:transform.structured.vectorize_children_and_apply_patterns"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[0, 0, 1]]
// difftest-learned-timeout: 2.3
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 102, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/221293"
// difftest-counted: false
// difftest-remarks: ["One upstream change mends this and the insertion along the wrong axis, so the two count once."]
// difftest-analysis: "`vectorizeAsInsertSliceOp` writes the source with one contiguous `vector.transfer_write`, and its precondition does not ask for strides of 1. (This analysis is model-labelled.)"
// difftest-run: {"args": [[0, 0], [0, 0, 1]], "expect": [[0, 0, 0]]}
func.func @main(%arg0: tensor<2xi8>, %arg1: tensor<3xi8>) -> tensor<3xi8> {
  %0 = tensor.insert_slice %arg0 into %arg1[0] [2] [2] : tensor<2xi8> into tensor<3xi8>
  return %0 : tensor<3xi8>
}
