// --affine-loop-tile tiles a nest with a dependence distance of exactly -1, and reorders its accesses
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-loop-tile{tile-size=2}),via=reference", "pipeline": "source", "passes": [], "junk": 4294967302}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after affine-loop-tile"
// difftest-blame: "mlir:affine-loop-tile"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[0, 0, 1, 1]]
// difftest-learned-timeout: 4.1
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 6, "options": ["-b", "mlir:explore", "--seeds=examples/seeds/skewed-stencil.mlir"], "mutant_of": ["examples/seeds/skewed-stencil.mlir:3 @skewed_stencil"], "digest": "51137f908a49"}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/191147"
// difftest-related: "https://github.com/llvm/llvm-project/pull/192858 proposes a fix."
// difftest-analysis: "`isTilingValid` refuses a negative component of a dependence only if `lb < ub && ub < 0`. A constant distance has `lb == ub`, as the -1 along the inner loop has here, so it passes. (This analysis is model-labelled.)"
// difftest-run: {"args": [[0, 0, 0, 1]], "expect": [[0, 1, 1, 1]]}
func.func @main(%arg0: tensor<4xi8>) -> tensor<4xi8> {
  %0 = memref.alloc() : memref<4xi8>
  bufferization.materialize_in_destination %arg0 in writable %0 : (tensor<4xi8>, memref<4xi8>) -> ()
  affine.for %1 = 0 to 2 {
    affine.for %2 = 0 to 3 {
      %3 = affine.load %0[%2 + 1] : memref<4xi8>
      affine.store %3, %0[%2] : memref<4xi8>
    }
  }
  %4 = bufferization.to_tensor %0 : memref<4xi8> to tensor<4xi8>
  return %4 : tensor<4xi8>
}
