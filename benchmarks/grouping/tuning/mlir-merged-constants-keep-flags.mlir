// The patterns that merge the constants of two addi or subi keep flags that no longer hold
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-1], "expect": [1]}
func.func @main(%arg0: i8) -> i8 {
  %0 = arith.constant -1 : i8
  %1 = arith.subi %arg0, %0 overflow<nuw> : i8
  %2 = arith.constant 1 : i8
  %3 = arith.subi %2, %1 overflow<nuw> : i8
  return %3 : i8
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-119, 4], "expect": [0]}
func.func @main(%arg0: i8, %arg1: i8) -> i8 {
  %0 = arith.constant 100 : i8
  %1 = arith.addi %arg0, %0 overflow<nsw> : i8
  %2 = arith.addi %1, %0 overflow<nsw> : i8
  %3 = arith.andi %2, %arg1 : i8
  return %3 : i8
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-1983659366], "expect": [2016340634]}
func.func @main(%arg0: i32) -> i32 {
  %0 = arith.constant 2000000000 : i32
  %1 = arith.addi %arg0, %0 overflow<nsw> : i32
  %2 = arith.addi %1, %0 overflow<nsw> : i32
  return %2 : i32
}
