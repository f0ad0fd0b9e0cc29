// --fold-memref-alias-ops folds a strided memref.subview into a 2-D vector.load, which then reads consecutive rows; no script runs it, as the lowering takes no 2-D load
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(fold-memref-alias-ops),via=reference", "pipeline": "source", "passes": [], "junk": 4294967298}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "cannot tell", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after fold-memref-alias-ops"
// difftest-blame: "mlir:fold-memref-alias-ops"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[[0], [0]]]
// difftest-learned-timeout: 4.2
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 2, "options": ["-b", "mlir:explore", "--seeds=examples/seeds/load-from-strided-view.mlir"], "mutant_of": ["examples/seeds/load-from-strided-view.mlir:3 @load_from_strided_view"], "digest": "6732d48c2031"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-counted: false
// difftest-related: "https://github.com/llvm/llvm-project/pull/196216 replaced these patterns for `vector.load`, and may be the fix."
// difftest-analysis: "The fold applies the subview's strides to the indices of the load, which place only its first element. The vector's second row then comes from row 1 of the source, and not from row 2. The fold needs a stride of 1 in every dimension that the vector spans. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["right", "`--fold-memref-alias-ops` keeps the subview."]}
// difftest-run: {"args": [[[0], [0], [1]], 0], "expect": [[[0], [1]]]}
func.func @main(%arg0: tensor<3x1xi8>, %arg1: index) -> vector<2x1xi8> {
  %0 = memref.alloc() : memref<3x1xi8>
  bufferization.materialize_in_destination %arg0 in writable %0 : (tensor<3x1xi8>, memref<3x1xi8>) -> ()
  %1 = memref.subview %0[0, 0] [2, 1] [2, 1] : memref<3x1xi8> to memref<2x1xi8, strided<[2, 1]>>
  %2 = vector.load %1[%arg1, %arg1] : memref<2x1xi8, strided<[2, 1]>>, vector<2x1xi8>
  return %2 : vector<2x1xi8>
}
