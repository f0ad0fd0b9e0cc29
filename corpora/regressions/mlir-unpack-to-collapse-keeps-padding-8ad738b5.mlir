// SimplifyUnPackToCollapseShape turns a linalg.unpack of dynamic size into a collapse_shape that keeps the padding
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(test-linalg-transform-patterns{test-simplify-pack-unpack-patterns=true}),via=reference", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after test-linalg-transform-patterns"
// difftest-blame: "mlir:test-linalg-transform-patterns"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[1, 1, 1, 1]]
// difftest-learned-timeout: 5.2
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "The pattern replaces the unpack with `tensor.collapse_shape`, which cannot drop padding. With dynamic sizes nothing shows that the last tile is full, and here the result has 4 elements and not 3. The pass is the test driver of `populateSimplifyPackAndUnpackPatterns`. (This analysis is model-labelled.)"
// difftest-related: "https://github.com/llvm/llvm-project/pull/204971 rewrites this pattern, and was open when we looked. We do not know whether it covers this."
// difftest-run: {"args": [[[1, 1], [1, 1]], [0, 0, 0]], "expect": [[1, 1, 1]]}
func.func @main(%arg0: tensor<?x2xi8>, %arg1: tensor<?xi8>) -> tensor<?xi8> {
  %0 = linalg.unpack %arg0 inner_dims_pos = [0] inner_tiles = [2] into %arg1 : tensor<?x2xi8> -> tensor<?xi8>
  return %0 : tensor<?xi8>
}
