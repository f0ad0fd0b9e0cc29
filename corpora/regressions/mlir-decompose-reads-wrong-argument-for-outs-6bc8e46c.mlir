// DecomposeLinalgOp replaces the outs argument of a linalg.generic with the peeled op's result
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(test-linalg-decompose-ops),via=reference", "pipeline": "source", "passes": [], "junk": 55834575156}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after test-linalg-decompose-ops"
// difftest-blame: "mlir:test-linalg-decompose-ops"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[2]]
// difftest-learned-timeout: 5.7
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 13, "index": 308, "options": ["-b", "mlir:explore"]}
// difftest-upstream: "no report found"
// difftest-analysis: "The second generic takes the peeled value as a new input, whose block argument goes before those of `outs`. The old body's `outs` argument is mapped to that new one, so `x + out` becomes `x + x`. If the types differ the IR is invalid. The pass is the test driver of `populateDecomposeLinalgOpsPattern`. (This analysis is model-labelled.)"
// difftest-run: {"args": [[0], 1], "expect": [[1]]}
func.func @main(%arg0: tensor<1xi8>, %arg1: i1) -> tensor<1xi8> {
  %3 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%arg0 : tensor<1xi8>) {
  ^bb0(%0: i8):
    %1 = arith.extui %arg1 : i1 to i8
    %2 = arith.addi %1, %0 : i8
    linalg.yield %2 : i8
  } -> tensor<1xi8>
  return %3 : tensor<1xi8>
}

// -----

// The same with a peeled value of another type, which gives invalid IR
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(test-linalg-decompose-ops),via=reference", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "'arith.subi' op requires the same type for all operands and results"
// difftest-blame: "mlir:test-linalg-decompose-ops"
// difftest-root: "mlir:test-linalg-decompose-ops: an op requires the same type for all operands and results"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'arith.subi' op requires the same type for all operands and results"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 4.4
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-run: {"args": [[1]], "expect": [[1]]}
func.func @main(%arg0: tensor<1xi8>) -> tensor<1xi8> {
  %4 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%arg0 : tensor<1xi8>) {
  ^bb0(%0: i8):
    %1 = linalg.index 0 : index
    %2 = arith.index_castui %1 : index to i8
    %3 = arith.subi %0, %2 : i8
    linalg.yield %3 : i8
  } -> tensor<1xi8>
  return %4 : tensor<1xi8>
}
