// Unrolling an scf.for with run-time bounds makes an epilogue that runs when the upper bound is below the lower
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=transform.loop.unroll{factor=2},via=reference", "pipeline": "source", "passes": [], "junk": 4294967304}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "cannot tell"}
// difftest-message: "wrong values after transform.loop.unroll"
// difftest-blame: "mlir:transform.loop.unroll"
// difftest-root: "wrong loop from mlir:transform.loop.unroll"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [1]
// difftest-learned-timeout: 3.7
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 1, "index": 8, "options": ["-b", "mlir:explore"]}
// difftest-upstream: "no report found"
// difftest-analysis: "`loopUnrollByFactor` computes the trip count as `(ub - lb + step - 1) divui step`, with no clamp at 0. A negative difference gives a huge count, the main loop's bound wraps to -2, and the epilogue runs from there to the upper bound. Its comment asks for positive bounds, which its assertion has spelled as `>= 0`. Neither bound here is negative, and the bounds 3 and 1 go wrong alike. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["right", "With the transform script in its newer syntax, the difference of the bounds is clamped at 0."]}
// difftest-run: {"args": [2, 0], "expect": [0]}
func.func @main(%arg0: index, %arg1: i8) -> i8 {
  %0 = arith.constant 2 : index
  %1 = arith.constant 0 : index
  %5 = scf.for %2 = %arg0 to %1 step %0 iter_args(%3 = %arg1) -> (i8) {
    %4 = arith.constant 1 : i8
    scf.yield %4 : i8
  }
  return %5 : i8
}
