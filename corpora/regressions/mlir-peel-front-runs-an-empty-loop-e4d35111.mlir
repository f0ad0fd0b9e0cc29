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
