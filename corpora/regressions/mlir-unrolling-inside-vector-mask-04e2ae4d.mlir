// The vector unrolling patterns put several ops inside a vector.mask
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(test-vector-unrolling-patterns),via=reference", "pipeline": "source", "passes": [], "junk": 4294967424}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "'vector.mask' op expects only one operation to mask"
// difftest-blame: "mlir:test-vector-unrolling-patterns"
// difftest-root: "mlir:test-vector-unrolling-patterns: an op expects only one operation to mask"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'vector.mask' op expects only one operation to mask"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 5.0
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "`UnrollReductionPattern` does not ask whether its op is masked, so the slices and the smaller reductions land in the mask's region, which may hold only one op. The patterns for transfers do the same. The pass is the test driver of `populateVectorUnrollPatterns`. (This analysis is model-labelled.)"
// difftest-related: "https://github.com/llvm/llvm-project/issues/78787 says that a pattern on a maskable op must handle this or decline."
// difftest-run: {"args": [[0, 1, 0, 1], [-42, 3, 8, -127]], "expect": [-124]}
func.func @main(%arg0: vector<4xi1>, %arg1: vector<4xi8>) -> i8 {
  %1 = vector.mask %arg0 { vector.reduction <add>, %arg1 : vector<4xi8> into i8 } : vector<4xi1> -> i8
  return %1 : i8
}

// -----

// The same for a masked transfer_read
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(test-vector-transfer-unrolling-patterns),via=reference", "pipeline": "source", "passes": [], "junk": 8589934609}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "'vector.mask' op expects only one operation to mask"
// difftest-blame: "mlir:test-vector-transfer-unrolling-patterns"
// difftest-root: "mlir:test-vector-transfer-unrolling-patterns: an op expects only one operation to mask"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'vector.mask' op expects only one operation to mask"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 4.3
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 2, "index": 17, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-run: {"args": [[[0, 1], [0, 1], [0, 0], [1, 1]], [[-75]], 1, 2, 11], "expect": [[[11, 11], [11, 11], [11, 11], [11, 11]]]}
func.func @main(%arg0: vector<4x2xi1>, %arg1: tensor<1x1xi8>, %arg2: index, %arg3: index, %arg4: i8) -> vector<4x2xi8> {
  %1 = vector.mask %arg0 { vector.transfer_read %arg1[%arg2, %arg3], %arg4 {in_bounds = [false, false], permutation_map = affine_map<(d0, d1) -> (d0, d1)>} : tensor<1x1xi8>, vector<4x2xi8> } : vector<4x2xi1> -> vector<4x2xi8>
  return %1 : vector<4x2xi8>
}
