// --scf-for-loop-peeling with peel-front runs the body of an empty loop once
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(scf-for-loop-peeling{peel-front=true}),via=reference", "pipeline": "source", "passes": [], "junk": 433791697237}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after scf-for-loop-peeling"
// difftest-blame: "mlir:scf-for-loop-peeling"
// difftest-root: "wrong loop from mlir:scf-for-loop-peeling with peel-front"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [0]
// difftest-learned-timeout: 4.7
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 101, "index": 341, "options": ["-b", "mlir:explore"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/223232"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/223257"
// difftest-indirect: {"iree-opt 24.0.0git": ["right", "With `transform.loop.peel` in place of the pass, it clamps the peeled loop's end to the upper bound."]}
// difftest-analysis: "`peelForLoopFirstIteration` makes a loop from `lb` to `lb + step`, and checks that the original runs at all only if its bounds are constants. The peeled loop should end at the upper bound if that comes first. (This analysis is model-labelled.)"
// difftest-run: {"args": [0, 1, 0], "expect": [1]}
func.func @main(%arg0: index, %arg1: i8, %arg2: i8) -> i8 {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %4 = scf.for %2 = %0 to %arg0 step %1 iter_args(%3 = %arg1) -> (i8) {
    scf.yield %arg2 : i8
  }
  return %4 : i8
}

// -----

// The same through transform.loop.peel
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=transform.loop.peel{front=true},via=reference", "pipeline": "source", "passes": [], "junk": 433791697477}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "cannot tell"}
// difftest-message: "after transform.loop.peel, tensor.extract is undefined: a position is out of bounds"
// difftest-blame: "mlir:transform.loop.peel"
// difftest-root: "wrong loop from mlir:transform.loop.peel"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "tensor.extract"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 2.6
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 581, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-run: {"args": [1, 0, [[0]], 0], "expect": [0]}
func.func @main(%arg0: index, %arg1: i8, %arg2: tensor<1x1xi8>, %arg3: index) -> i8 {
  %0 = arith.constant 1 : index
  %1 = arith.constant 0 : index
  %5 = scf.for %2 = %arg0 to %1 step %0 iter_args(%3 = %arg1) -> (i8) {
    %4 = tensor.extract %arg2[%2, %arg3] : tensor<1x1xi8>
    scf.yield %4 : i8
  }
  return %5 : i8
}

// -----

// scf-for-loop-peeling with peel-front runs the body of an empty loop once; from a report, not from a campaign
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:custom", "backend": "mlir:custom,passes=func.func(scf-for-loop-peeling{peel-front=true})", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after scf-for-loop-peeling"
// difftest-blame: "mlir:scf-for-loop-peeling"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [0]
// difftest-learned-timeout: 8.0
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-counted: false
// difftest-found: "2026-12-27"
// difftest-run: {"args": [0, 1, 0], "expect": [1]}
func.func @main(%arg0: index, %arg1: i8, %arg2: i8) -> i8 {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %4 = scf.for %2 = %arg0 to %0 step %1 iter_args(%3 = %arg1) -> (i8) {
    scf.yield %arg2 : i8
  }
  return %4 : i8
}
