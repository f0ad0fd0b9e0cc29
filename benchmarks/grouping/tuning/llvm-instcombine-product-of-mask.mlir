// InstCombine loses the sign of the product of a sign-extended mask
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64,load=integer", "backend": "llvm:O2,cpu=x86-64,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[1], -1], "expect": [-2]}
func.func @main(%arg0: vector<1xi1>, %arg1: i16) -> i16 {
  %0 = arith.extsi %arg0 : vector<1xi1> to vector<1xi16>
  %1 = vector.reduction <mul>, %0 : vector<1xi16> into i16
  %2 = arith.addi %1, %arg1 : i16
  return %2 : i16
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3,load=vector", "backend": "llvm:O2,cpu=x86-64-v3,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1], [-1, -1, -1]], "expect": [-1]}
func.func @main(%arg0: vector<3xi8>, %arg1: vector<3xi8>) -> i32 {
  %0 = arith.cmpi sle, %arg0, %arg1 : vector<3xi8>
  %1 = arith.extsi %0 : vector<3xi1> to vector<3xi32>
  %2 = vector.reduction <mul>, %1 : vector<3xi32> into i32
  return %2 : i32
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O1,cpu=x86-64,load=integer", "backend": "llvm:O1,cpu=x86-64,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[1, 1, 1, 1, 1], [0, 0, 0, 0, 0]], "expect": [-1]}
func.func @main(%arg0: vector<5xi1>, %arg1: vector<5xi1>) -> i64 {
  %0 = arith.ori %arg0, %arg1 : vector<5xi1>
  %1 = arith.extsi %0 : vector<5xi1> to vector<5xi8>
  %2 = vector.reduction <mul>, %1 : vector<5xi8> into i8
  %3 = arith.extsi %2 : i8 to i64
  return %3 : i64
}
