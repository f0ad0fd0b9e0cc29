// Casting away a transfer_read's leading unit dimension drops its bounds check
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=transform.apply_patterns.vector.cast_away_vector_leading_one_dim,via=reference", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "iree-opt 24.0.0git": "right", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "after transform.apply_patterns.vector.cast_away_vector_leading_one_dim, vector.transfer_read is undefined: a position is out of bounds"
// difftest-blame: "mlir:transform.apply_patterns.vector.cast_away_vector_leading_one_dim"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "vector.transfer_read"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 3.8
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "The leading dimension has `in_bounds = false`, so row 1 of a tensor with one row gives the padding. `CastAwayTransferReadLeadingOneDim` makes it a dimension that is no part of the vector, and those must be in bounds. The pattern should ask that each dropped dimension is in bounds, as `DropInnerMostUnitDimsTransferRead` does. (This analysis is model-labelled.)"
// difftest-related: "https://github.com/llvm/llvm-project/pull/94904 and https://github.com/llvm/llvm-project/pull/96218 mended the same mistake for the innermost dimensions."
// difftest-run: {"args": [[[0]], 1, 0, 0], "expect": [[[0]]]}
func.func @main(%arg0: tensor<1x1xi8>, %arg1: index, %arg2: index, %arg3: i8) -> vector<1x1xi8> {
  %0 = vector.transfer_read %arg0[%arg1, %arg2], %arg3 {in_bounds = [false, false], permutation_map = affine_map<(d0, d1) -> (d0, d1)>} : tensor<1x1xi8>, vector<1x1xi8>
  return %0 : vector<1x1xi8>
}

// -----

// The same pattern in a test pass
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(test-vector-to-vector-lowering),via=reference", "pipeline": "source", "passes": [], "junk": 433791696925}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "after test-vector-to-vector-lowering, vector.transfer_read is undefined: a position is out of bounds"
// difftest-blame: "mlir:test-vector-to-vector-lowering"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "vector.transfer_read"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 1.9
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 29, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-run: {"args": [[[0]], 1, 0, 0, [[0]]], "expect": [[[0]]]}
func.func @main(%arg0: tensor<1x1xi8>, %arg1: index, %arg2: index, %arg3: i8, %arg4: vector<1x1xi1>) -> vector<1x1xi8> {
  %0 = vector.transfer_read %arg0[%arg1, %arg2], %arg3, %arg4 {in_bounds = [false, false], permutation_map = affine_map<(d0, d1) -> (d0, d1)>} : tensor<1x1xi8>, vector<1x1xi8>
  return %0 : vector<1x1xi8>
}
