// Narrowing moves an op to a width at which its operands fit only with the other signedness
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [0, 0], "expect": [0]}
func.func @main(%arg0: i8, %arg1: i16) -> i16 {
  %0 = arith.constant 128 : i16
  %1 = arith.extui %arg0 : i8 to i16
  %2 = arith.minsi %0, %1 : i16
  %3 = arith.addi %2, %arg1 : i16
  return %3 : i16
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-128], "expect": [0]}
func.func @main(%arg0: i8) -> i16 {
  %0 = arith.extsi %arg0 : i8 to i16
  %1 = arith.constant 7 : i16
  %2 = arith.remui %0, %1 : i16
  return %2 : i16
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[16, 128, -8], [-10157, -4014, 1482]], "expect": [[55379, 61522, 65528]]}
func.func @main(%arg0: vector<3xi16>, %arg1: vector<3xi16>) -> vector<3xi64> {
  %0 = arith.extui %arg0 : vector<3xi16> to vector<3xi64>
  %1 = arith.extui %arg1 : vector<3xi16> to vector<3xi64>
  %2 = arith.maxsi %0, %1 : vector<3xi64>
  return %2 : vector<3xi64>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-1], "expect": [85]}
func.func @main(%arg0: i32) -> i32 {
  %0 = arith.constant 255 : i32
  %1 = arith.andi %arg0, %0 : i32
  %2 = arith.constant 3 : i32
  %3 = arith.divsi %1, %2 : i32
  return %3 : i32
}
