// Canonicalisation removes an index_cast to a narrow type and back
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-9223372036854775808, -9223372036854775808], "expect": [-9223372036854775808]}
func.func @main(%arg0: index, %arg1: index) -> index {
  %0 = arith.index_cast %arg0 : index to i8
  %1 = arith.index_cast %0 : i8 to index
  %2 = arith.addi %1, %arg1 : index
  return %2 : index
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-9223372036854775808, -9223372036854775808, -9223372036854775808]], "expect": [[0, 0, 0]]}
func.func @main(%arg0: vector<3xindex>) -> vector<3xindex> {
  %0 = arith.index_cast %arg0 : vector<3xindex> to vector<3xi32>
  %1 = arith.index_cast %0 : vector<3xi32> to vector<3xindex>
  return %1 : vector<3xindex>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-549755813889], "expect": [1]}
func.func @main(%arg0: i64) -> index {
  %0 = arith.index_cast %arg0 : i64 to index
  %1 = arith.muli %0, %0 : index
  %2 = arith.index_cast %1 : index to i5
  %3 = arith.index_cast %2 : i5 to index
  return %3 : index
}
