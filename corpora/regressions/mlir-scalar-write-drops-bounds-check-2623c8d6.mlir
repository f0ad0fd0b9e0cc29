// RewriteScalarWrite turns a transfer_write that may be out of bounds into tensor.insert
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(test-scalar-vector-transfer-lowering),via=reference", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "after test-scalar-vector-transfer-lowering, tensor.insert is undefined: a position is out of bounds"
// difftest-blame: "mlir:test-scalar-vector-transfer-lowering"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "tensor.insert"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 5.2
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "With `in_bounds = false` the write at index 1 does nothing. The pattern does not look at that attribute, and the `tensor.insert` that it makes is undefined there. The pass is the test driver of `populateScalarVectorTransferLoweringPatterns`. (This analysis is model-labelled.)"
// difftest-run: {"args": [[0], [0], 1], "expect": [[0]]}
func.func @main(%arg0: vector<1xi8>, %arg1: tensor<1xi8>, %arg2: index) -> tensor<1xi8> {
  %0 = vector.transfer_write %arg0, %arg1[%arg2] {in_bounds = [false], permutation_map = affine_map<(d0) -> (d0)>} : vector<1xi8>, tensor<1xi8>
  return %0 : tensor<1xi8>
}
