// --linalg-fold-unit-extent-dims changes a trip count when it drops a unit loop from d0 + d2 and that operand is longer than needed
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(linalg-fold-unit-extent-dims),via=reference", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "cannot tell"}
// difftest-message: "wrong values"
// difftest-blame: "mlir:linalg-fold-unit-extent-dims"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[0]]
// difftest-learned-timeout: 4.2
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "An operand with the subscript `d0 + d2` may be longer than the loops need, as a convolution's input often is. Once the unit loop is dropped the subscript is a plain loop, whose trip count is then taken from that operand: 3 and not 2. With static shapes the verifier refuses the result. The operand should be sliced first. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["wrong", "It gives the same generic, whose operands disagree on the trip count."]}
// difftest-run: {"args": [[1, 1, 0], [[0], [0]], [0]], "expect": [[1]]}
func.func @main(%arg0: tensor<3xi8>, %arg1: tensor<2x?xi8>, %arg2: tensor<1xi8>) -> tensor<1xi8> {
  %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0 + d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<3xi8>, tensor<2x?xi8>) outs(%arg2 : tensor<1xi8>) {
  ^bb0(%0: i8, %1: i8, %2: i8):
    linalg.yield %0 : i8
  } -> tensor<1xi8>
  return %3 : tensor<1xi8>
}

// -----

// The same with static shapes, which gives invalid IR
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(linalg-fold-unit-extent-dims),via=reference", "pipeline": "source", "passes": [], "junk": 433791697317}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "'linalg.generic' op inferred input/output operand #1 has shape's dimension #0 to be 3, but found 2"
// difftest-blame: "mlir:linalg-fold-unit-extent-dims"
// difftest-root: "mlir:linalg-fold-unit-extent-dims: an op inferred operand #N has shape's dimension #N to be N, but found N"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'linalg.generic' op inferred operand #N has shape's dimension #N to be N, but found N"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 2.9
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 421, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-run: {"args": [[-37, 8, -70], [15, 3], [64]], "expect": [[64]]}
func.func @main(%arg0: tensor<3xi8>, %arg1: tensor<2xi8>, %arg2: tensor<1xi8>) -> tensor<1xi8> {
  %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0 + d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]} ins(%arg0, %arg1 : tensor<3xi8>, tensor<2xi8>) outs(%arg2 : tensor<1xi8>) {
  ^bb0(%0: i8, %1: i8, %2: i8):
    linalg.yield %2 : i8
  } -> tensor<1xi8>
  return %3 : tensor<1xi8>
}
