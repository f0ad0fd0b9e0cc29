// Vectorising a rank-reducing tensor.insert_slice writes along the last axis, though that is the dropped one
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=transform.structured.vectorize_children_and_apply_patterns,via=reference", "pipeline": "source", "passes": [], "junk": 12884902121}
// difftest-builds: {"mlir-opt 19.1.7": "right", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "right"}
// difftest-message: "after transform.structured.vectorize_children_and_apply_patterns, tensor.empty is undefined: it gives an unspecified element, which reaches a result"
// difftest-blame: "mlir:transform.structured.vectorize_children_and_apply_patterns"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "tensor.empty"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 3.0
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 3, "index": 233, "options": ["-b", "mlir:explore"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/221293"
// difftest-related: "https://github.com/llvm/llvm-project/pull/219192, which is merged, handles dropped dimensions that are not the leading ones."
// difftest-analysis: "`vectorizeAsInsertSliceOp` writes with a minor identity map, which is right only if the dropped dimensions are the leading ones. Here the two elements go along an axis of size 1, and the second is lost. The strides are all 1, so a check of those does not mend this. (This analysis is model-labelled.)"
// difftest-run: {"args": [[-101, -1]], "expect": [[[-101], [-1]]]}
func.func @main(%arg0: tensor<2xi8>) -> tensor<2x1xi8> {
  %0 = tensor.empty() : tensor<2x1xi8>
  %1 = tensor.insert_slice %arg0 into %0[0, 0] [2, 1] [1, 1] : tensor<2xi8> into tensor<2x1xi8>
  return %1 : tensor<2x1xi8>
}

// -----

// The same on a slice that --linalg-fold-unit-extent-dims made
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(linalg-fold-unit-extent-dims{use-rank-reducing-slices=true})+transform.structured.vectorize_children_and_apply_patterns,via=reference", "pipeline": "source", "passes": [], "junk": 433791697254}
// difftest-builds: {"mlir-opt 19.1.7": "right", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "right"}
// difftest-message: "after transform.structured.vectorize_children_and_apply_patterns, tensor.empty is undefined: it gives an unspecified element, which reaches a result"
// difftest-blame: "mlir:transform.structured.vectorize_children_and_apply_patterns"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "tensor.empty"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 2.7
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 358, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-run: {"args": [1], "expect": [[[1], [1]]]}
func.func @main(%arg0: i8) -> tensor<2x1xi8> {
  %0 = tensor.empty() : tensor<2x1xi8>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} outs(%0 : tensor<2x1xi8>) {
  ^bb0(%1: i8):
    linalg.yield %arg0 : i8
  } -> tensor<2x1xi8>
  return %2 : tensor<2x1xi8>
}
