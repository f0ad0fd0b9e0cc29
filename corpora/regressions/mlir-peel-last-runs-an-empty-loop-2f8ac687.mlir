// --scf-for-loop-peeling makes a last iteration that runs when the upper bound is below the lower
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(scf-for-loop-peeling),via=reference", "pipeline": "source", "passes": [], "junk": 433791696972}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "mlir:scf-for-loop-peeling"
// difftest-root: "wrong loop from mlir:scf-for-loop-peeling"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [0]
// difftest-learned-timeout: 2.6
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 101, "index": 76, "options": ["-b", "mlir:explore"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/223232"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/223257"
// difftest-indirect: {"iree-opt 24.0.0git": ["right", "With `transform.loop.peel` in place of the pass, it clamps the range at 0, so that both loops are empty."]}
// difftest-analysis: "`peelForLoop` splits at `ub - (ub - lb) mod step`, which is below the lower bound if the upper bound is. The main loop is then empty, and the peeled one runs from the split to the upper bound. Peeling the first iteration has a fault of its own, in another function. (This analysis is model-labelled.)"
// difftest-run: {"args": [-1, 1, 0], "expect": [1]}
func.func @main(%arg0: index, %arg1: i8, %arg2: i8) -> i8 {
  %0 = arith.constant 2 : index
  %1 = arith.constant 0 : index
  %4 = scf.for %2 = %1 to %arg0 step %0 iter_args(%3 = %arg1) -> (i8) {
    scf.yield %arg2 : i8
  }
  return %4 : i8
}
