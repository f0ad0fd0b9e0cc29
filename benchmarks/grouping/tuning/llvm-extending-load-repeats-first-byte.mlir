// A loaded vector, bitcast to lanes of odd width and extended, becomes a broadcast of its first byte
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,cpu=x86-64-v3,load=vector", "backend": "llvm:O0,cpu=x86-64-v3,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]]}
func.func @main(%arg0: vector<9xi8>) -> vector<24xi3> {
  %0 = vector.bitcast %arg0 : vector<9xi8> to vector<24xi3>
  return %0 : vector<24xi3>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,cpu=x86-64-v3,load=vector", "backend": "llvm:O0,cpu=x86-64-v3,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1], [-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30]]}
func.func @main(%arg0: vector<15xi8>, %arg1: vector<24xi8>) -> vector<24xi8> {
  %0 = vector.bitcast %arg0 : vector<15xi8> to vector<24xi5>
  %1 = arith.extui %0 : vector<24xi5> to vector<24xi8>
  %2 = arith.addi %1, %arg1 : vector<24xi8>
  return %2 : vector<24xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3,load=vector", "backend": "llvm:O2,cpu=x86-64-v3,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]]}
func.func @main(%arg0: vector<18xi8>) -> vector<24xi6> {
  %0 = vector.bitcast %arg0 : vector<18xi8> to vector<24xi6>
  return %0 : vector<24xi6>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,cpu=x86-64-v3,load=vector", "backend": "llvm:O0,cpu=x86-64-v3,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127]]}
func.func @main(%arg0: vector<21xi8>) -> vector<24xi8> {
  %0 = vector.bitcast %arg0 : vector<21xi8> to vector<24xi7>
  %1 = arith.extui %0 : vector<24xi7> to vector<24xi8>
  return %1 : vector<24xi8>
}
