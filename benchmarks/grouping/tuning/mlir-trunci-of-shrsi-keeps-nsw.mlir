// Canonicalisation turns trunci nsw of shrsi into trunci nsw of shrui
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-1, -1], "expect": [-2]}
func.func @main(%arg0: i16, %arg1: i8) -> i8 {
  %0 = arith.constant 8 : i16
  %1 = arith.shrsi %arg0, %0 : i16
  %2 = arith.trunci %1 overflow<nsw> : i16 to i8
  %3 = arith.addi %2, %arg1 : i8
  return %3 : i8
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[5, -4, 4, 7], [-6, -7, 1, 2]], "expect": [[-1, 1, 1, 1]]}
func.func @main(%arg0: vector<4xi4>, %arg1: vector<4xi4>) -> vector<4xi2> {
  %0 = arith.xori %arg0, %arg1 : vector<4xi4>
  %1 = arith.constant dense<2> : vector<4xi4>
  %2 = arith.shrsi %0, %1 : vector<4xi4>
  %3 = arith.trunci %2 overflow<nsw> : vector<4xi4> to vector<4xi2>
  return %3 : vector<4xi2>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-1], "expect": [4294967295]}
func.func @main(%arg0: i64) -> i64 {
  %0 = arith.constant 32 : i64
  %1 = arith.shrsi %arg0, %0 : i64
  %2 = arith.trunci %1 overflow<nsw> : i64 to i32
  %3 = arith.extui %2 : i32 to i64
  return %3 : i64
}
