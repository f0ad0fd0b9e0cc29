// --affine-loop-unroll mixes up the iter_args of its clean-up loop when two of them start from one value
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-loop-unroll{unroll-factor=2}),via=reference", "pipeline": "source", "passes": [], "junk": 433791697031}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "wrong values after affine-loop-unroll"
// difftest-blame: "mlir:affine-loop-unroll"
// difftest-root: "wrong loop from mlir:affine-loop-unroll"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [0]
// difftest-learned-timeout: 1.9
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 135, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "`generateCleanupLoopForUnroll` connects the clean-up loop to the main loop's results with `replaceUsesOfWith` on each start value. That replaces every operand which holds the value, so both end up as the main loop's last result. With different start values the result is right. Each operand should be set by its position. (This analysis is model-labelled.)"
// difftest-run: {"args": [1], "expect": [1]}
func.func @main(%arg0: i8) -> i8 {
  %0 = arith.constant 3 : index
  %5, %6 = affine.for %1 = 0 to %0 iter_args(%2 = %arg0, %3 = %arg0) -> (i8, i8) {
    %4 = arith.constant 0 : i8
    affine.yield %2, %4 : i8, i8
  }
  return %5 : i8
}
