// --affine-loop-unroll with unroll-up-to-factor divides by zero on a loop that never runs
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-loop-unroll{unroll-up-to-factor=true}),via=reference", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "SIGFPE in mlir::affine::loopUnrollByFactor in mlir::splitAndProcessBuffer"
// difftest-blame: "mlir:affine-loop-unroll"
// difftest-root: "crash in mlir::affine::loopUnrollByFactor in mlir:affine-loop-unroll"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "ending": "SIGFPE", "function": "mlir::affine::loopUnrollByFactor"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 8.3
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/220458"
// difftest-analysis: "`loopUnrollUpToFactor` passes the trip count, 0, as the factor to `loopUnrollByFactor`, which takes a remainder by it. (This analysis is model-labelled.)"
// difftest-run: {"args": [1], "expect": [1]}
func.func @main(%arg0: i8) -> i8 {
  %3 = affine.for %0 = 0 to 0 iter_args(%1 = %arg0) -> (i8) {
    %2 = arith.constant 0 : i8
    affine.yield %2 : i8
  }
  return %3 : i8
}
