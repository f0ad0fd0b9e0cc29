// Narrowing moves a shift to a type no wider than its amount
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-1, -1], "expect": [-1]}
func.func @main(%arg0: i8, %arg1: i16) -> i16 {
  %0 = arith.extui %arg0 : i8 to i16
  %1 = arith.constant 8 : i16
  %2 = arith.shrui %0, %1 : i16
  %3 = arith.addi %2, %arg1 : i16
  return %3 : i16
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1]], "expect": [[-1, -1, -1, -1]]}
func.func @main(%arg0: vector<4xi8>) -> vector<4xi32> {
  %0 = arith.extsi %arg0 : vector<4xi8> to vector<4xi32>
  %1 = arith.constant dense<20> : vector<4xi32>
  %2 = arith.shrsi %0, %1 : vector<4xi32>
  return %2 : vector<4xi32>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-1, -1], "expect": [0]}
func.func @main(%arg0: i64, %arg1: i4) -> i64 {
  %0 = arith.constant 127 : i64
  %1 = arith.andi %arg0, %0 : i64
  %2 = arith.extui %arg1 : i4 to i64
  %3 = arith.shrui %1, %2 : i64
  return %3 : i64
}
