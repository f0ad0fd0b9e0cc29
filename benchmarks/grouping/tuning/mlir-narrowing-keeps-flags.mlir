// Narrowing keeps an overflow flag that does not hold at the narrow width
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-1, -1], "expect": [-65026]}
func.func @main(%arg0: i8, %arg1: i32) -> i32 {
  %0 = arith.extui %arg0 : i8 to i32
  %1 = arith.muli %0, %0 overflow<nsw> : i32
  %2 = arith.xori %1, %arg1 : i32
  return %2 : i32
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1], [-1, -1]], "expect": [[254, 254]]}
func.func @main(%arg0: vector<2xi7>, %arg1: vector<2xi7>) -> vector<2xi32> {
  %0 = arith.extui %arg0 : vector<2xi7> to vector<2xi32>
  %1 = arith.extui %arg1 : vector<2xi7> to vector<2xi32>
  %2 = arith.addi %0, %1 overflow<nsw> : vector<2xi32>
  return %2 : vector<2xi32>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-1], "expect": [51000]}
func.func @main(%arg0: i64) -> i64 {
  %0 = arith.constant 255 : i64
  %1 = arith.andi %arg0, %0 : i64
  %2 = arith.constant 200 : i64
  %3 = arith.muli %1, %2 overflow<nsw> : i64
  return %3 : i64
}
