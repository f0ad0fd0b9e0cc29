// x86's combineToExtendBoolVectorInReg asserts on a mask whose length is no multiple of 8
// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64,codegen-only,load=integer", "backend": "llvm:O2,cpu=x86-64,codegen-only,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[1, 1, 1, 1, 1, 1, 1, 1, 1], [-1, -1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[-2, -2, -2, -2, -2, -2, -2, -2, -2]]}
func.func @main(%arg0: vector<9xi1>, %arg1: vector<9xi8>) -> vector<9xi8> {
  %0 = arith.extui %arg0 : vector<9xi1> to vector<9xi8>
  %1 = arith.subi %arg1, %0 : vector<9xi8>
  return %1 : vector<9xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3,load=integer", "backend": "llvm:O2,cpu=x86-64-v3,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]], "expect": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]]}
func.func @main(%arg0: vector<33xi1>) -> vector<33xi8> {
  %0 = arith.extsi %arg0 : vector<33xi1> to vector<33xi8>
  return %0 : vector<33xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O0,cpu=x86-64-v2,load=integer", "backend": "llvm:O0,cpu=x86-64-v2,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1], [-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]]}
func.func @main(%arg0: vector<17xi1>, %arg1: vector<17xi8>) -> vector<17xi8> {
  %0 = arith.extsi %arg0 : vector<17xi1> to vector<17xi8>
  %1 = arith.muli %0, %arg1 : vector<17xi8>
  return %1 : vector<17xi8>
}
