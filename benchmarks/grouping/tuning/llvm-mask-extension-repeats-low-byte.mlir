// With AVX2, the extension of a mask of 24 or more lanes gives each group of eight the low byte's bits
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,cpu=x86-64-v3,load=integer", "backend": "llvm:O0,cpu=x86-64-v3,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[0, 0, 0, 0, 1, 0, 1, 1, 1, 1, 0, 0, 1, 1, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0], [99, -127, -77, 100, 41, -44, -15, 60, -100, 96, -77, 13, -21, -38, 35, -92, 84, 53, -40, -64, -109, -98, -34, 87]], "expect": [[99, -127, -77, 100, 42, -44, -14, 61, -99, 97, -77, 13, -20, -37, 36, -92, 84, 53, -39, -64, -108, -97, -34, 87]]}
func.func @main(%arg0: vector<24xi1>, %arg1: vector<24xi8>) -> vector<24xi8> {
  %0 = arith.extui %arg0 : vector<24xi1> to vector<24xi8>
  %1 = arith.addi %0, %arg1 : vector<24xi8>
  return %1 : vector<24xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,cpu=x86-64-v3,load=integer", "backend": "llvm:O0,cpu=x86-64-v3,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[8, 1, 7], [126, -9, 15, 127, 108, 1, 64, 117, -9, 1, 64, -2, -128, 64, 102, -14, -90, -107, 1, 13, 54, -128, -5, -128]], "expect": [[0, 0, 0, 127, 0, 0, 0, 0, -9, 0, 0, 0, 0, 0, 0, 0, -90, -107, 1, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<3xi8>, %arg1: vector<24xi8>) -> vector<24xi8> {
  %0 = vector.bitcast %arg0 : vector<3xi8> to vector<24xi1>
  %1 = arith.extsi %0 : vector<24xi1> to vector<24xi8>
  %2 = arith.andi %1, %arg1 : vector<24xi8>
  return %2 : vector<24xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,cpu=x86-64-v3,load=integer", "backend": "llvm:O0,cpu=x86-64-v3,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 1]], "expect": [[-1, 0, 0, -1, 0, 0, 0, 0, 0, -1, 0, -1, 0, 0, 0, 0, -1, -1, -1, -1, -1, 0, 0, 0, -1, -1, 0, 0, -1, 0, -1, 0, 0, -1, -1, -1, 0, 0, 0, -1, 0, 0, -1, 0, 0, 0, 0, 0, 0, 0, 0, -1, 0, -1, 0, -1]]}
func.func @main(%arg0: vector<56xi1>) -> vector<56xi8> {
  %0 = arith.extsi %arg0 : vector<56xi1> to vector<56xi8>
  return %0 : vector<56xi8>
}
