// The folder makes one trunci of two, and keeps the flags of the second
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-32768, 1], "expect": [1]}
func.func @main(%arg0: i16, %arg1: i1) -> i1 {
  %0 = arith.trunci %arg0 : i16 to i8
  %1 = arith.trunci %0 overflow<nuw> : i8 to i1
  %2 = arith.xori %1, %arg1 : i1
  return %2 : i1
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[1073741824, 2147483647, 1], [1073741824, 2147483647, 1]], "expect": [[0, -2, 2]]}
func.func @main(%arg0: vector<3xi32>, %arg1: vector<3xi32>) -> vector<3xi8> {
  %0 = arith.addi %arg0, %arg1 : vector<3xi32>
  %1 = arith.trunci %0 : vector<3xi32> to vector<3xi9>
  %2 = arith.trunci %1 overflow<nsw> : vector<3xi9> to vector<3xi8>
  return %2 : vector<3xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:int-range", "backend": "mlir:int-range", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [28119950532], "expect": [4]}
func.func @main(%arg0: i64) -> i4 {
  %0 = arith.trunci %arg0 : i64 to i5
  %1 = arith.trunci %0 overflow<nuw> : i5 to i4
  return %1 : i4
}
