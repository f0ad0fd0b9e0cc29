// --affine-loop-coalescing multiplies the negative bounds of two empty affine.for loops, and the body runs
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-loop-coalescing),via=reference", "pipeline": "source", "passes": [], "junk": 4294967298}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "iree-opt 22.0.0git": "cannot tell", "iree-opt 24.0.0git": "cannot tell", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "mlir:affine-loop-coalescing"
// difftest-root: "wrong loop from mlir:affine-loop-coalescing"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [0]
// difftest-learned-timeout: 4.3
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 2, "options": ["-b", "mlir:explore", "--seeds=examples/seeds/nest-with-signed-bounds.mlir"], "mutant_of": ["examples/seeds/nest-with-signed-bounds.mlir:3 @nest_with_signed_bounds"], "digest": "7b20256ffac2"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-related: "https://github.com/llvm/llvm-project/issues/223231 reports the same mistake for `scf.for`, in `emitNormalizedLoopBounds`. This input has `affine.for` loops, which another function coalesces."
// difftest-analysis: "The coalesced loop runs from 0 to the product of the upper bounds. A loop with a negative bound runs no times, but two such bounds have a positive product. Each bound needs to be clamped at 0 first. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["wrong", "`--affine-loop-coalescing` gives the same loop from 0 to the product of the bounds."]}
// difftest-run: {"args": [1, -1, 0], "expect": [1]}
func.func @main(%arg0: i8, %arg1: index, %arg2: i8) -> i8 {
  %0 = memref.alloc() : memref<1xi8>
  affine.store %arg0, %0[0] : memref<1xi8>
  affine.for %1 = 0 to %arg1 {
    affine.for %2 = 0 to %arg1 {
      affine.store %arg2, %0[0] : memref<1xi8>
    }
  }
  %3 = affine.load %0[0] : memref<1xi8>
  return %3 : i8
}
