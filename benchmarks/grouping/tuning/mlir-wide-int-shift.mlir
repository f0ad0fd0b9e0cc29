// Wide-integer emulation makes poison of a shift by zero
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:wide-int", "backend": "mlir:wide-int", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [0, 0], "expect": [0]}
func.func @main(%arg0: i64, %arg1: i64) -> i64 {
  %0 = arith.shli %arg0, %arg1 : i64
  %1 = arith.addi %0, %arg0 : i64
  return %1 : i64
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:wide-int", "backend": "mlir:wide-int", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[0, 0], [0, 0]], "expect": [[0, 0]]}
func.func @main(%arg0: vector<2xi64>, %arg1: vector<2xi64>) -> vector<2xi64> {
  %0 = arith.constant dense<31> : vector<2xi64>
  %1 = arith.andi %arg1, %0 : vector<2xi64>
  %2 = arith.shli %arg0, %1 : vector<2xi64>
  return %2 : vector<2xi64>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:wide-int", "backend": "mlir:wide-int", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [0, 0], "expect": [0]}
func.func @main(%arg0: i64, %arg1: i2) -> i64 {
  %0 = arith.extui %arg1 : i2 to i64
  %1 = arith.shli %arg0, %0 : i64
  return %1 : i64
}
