// Unrolling an affine.for whose upper bound is below its lower makes a clean-up loop that runs
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=transform.loop.unroll{factor=2},via=reference", "pipeline": "source", "passes": [], "junk": 433791697417}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "cannot tell"}
// difftest-message: "wrong values after transform.loop.unroll"
// difftest-blame: "mlir:transform.loop.unroll"
// difftest-root: "wrong affine loop from mlir:transform.loop.unroll"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[0]]
// difftest-learned-timeout: 5.6
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 101, "index": 521, "options": ["-b", "mlir:explore"]}
// difftest-upstream: "no report found"
// difftest-analysis: "The clean-up loop starts at `lb + (trip count floordiv factor) * factor`, and the trip count `ub - lb` is not clamped at 0. Here that start is -1 and the end is 0, so the body runs once. `--affine-loop-unroll` calls the same `affine::loopUnrollByFactor`. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["right", "With the transform script in its newer syntax, it declines to unroll this loop."]}
// difftest-proviso: "`main` declines to unroll this loop, so there the test has to expect that error. This form is for a branch that clamps the trip count."
// difftest-run: {"args": [[1], 0, 0], "expect": [[1]]}
func.func @main(%arg0: vector<1xi8>, %arg1: index, %arg2: i8) -> vector<1xi8> {
  %0 = memref.alloc() : memref<1xi8>
  vector.store %arg0, %0[%arg1] : memref<1xi8>, vector<1xi8>
  %1 = arith.constant 0 : index
  affine.for %2 = 1 to %1 {
    affine.store %arg2, %0[0] : memref<1xi8>
  }
  %3 = vector.load %0[%arg1] : memref<1xi8>, vector<1xi8>
  return %3 : vector<1xi8>
}

// -----

// The same through --affine-loop-unroll
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-loop-unroll{unroll-up-to-factor=true cleanup-unroll=true}),via=reference", "pipeline": "source", "passes": [], "junk": 12884901960}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "cannot tell"}
// difftest-message: "after affine-loop-unroll, arith.divui is undefined: it divides by zero"
// difftest-blame: "mlir:affine-loop-unroll"
// difftest-root: "wrong loop from mlir:affine-loop-unroll with unroll-up-to-factor with cleanup-unroll"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "divisor"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 3.0
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 3, "index": 72, "options": ["-b", "mlir:explore"]}
// difftest-run: {"args": [0], "expect": [0]}
func.func @main(%arg0: i8) -> index {
  %0 = memref.alloc() : memref<1xi8>
  %1 = arith.constant 0 : index
  %2 = arith.constant -72057594037927683 : index
  affine.for %3 = %1 to %2 {
    %4 = arith.divui %arg0, %arg0 : i8
    affine.store %4, %0[0] : memref<1xi8>
  }
  return %1 : index
}
