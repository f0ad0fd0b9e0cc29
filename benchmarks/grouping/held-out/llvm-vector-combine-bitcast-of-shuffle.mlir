// VectorCombine asserts on a bitcast of a shuffle where neither lane width divides the other
// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3,load=integer", "backend": "llvm:O2,cpu=x86-64-v3,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[[-1, -1, -1, -1, -1], [-1, -1, -1, -1, -1]]], "expect": [[[-1, -1, -1, -1], [-1, -1, -1, -1]]]}
func.func @main(%arg0: vector<2x5xi4>) -> vector<2x4xi5> {
  %0 = vector.bitcast %arg0 : vector<2x5xi4> to vector<2x4xi5>
  return %0 : vector<2x4xi5>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O3,cpu=x86-64,load=integer", "backend": "llvm:O3,cpu=x86-64,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[[-1, -1, -1], [-1, -1, -1]], [[-1, -1, -1], [-1, -1, -1]]], "expect": [[[2, -3], [2, -3]]]}
func.func @main(%arg0: vector<2x3xi2>, %arg1: vector<2x3xi2>) -> vector<2x2xi3> {
  %0 = arith.addi %arg0, %arg1 : vector<2x3xi2>
  %1 = vector.bitcast %0 : vector<2x3xi2> to vector<2x2xi3>
  return %1 : vector<2x2xi3>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64,load=vector", "backend": "llvm:O2,cpu=x86-64,load=vector", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[[-1, -1, -1], [-1, -1, -1]]], "expect": [[[-1, -1, -1, -1], [-1, -1, -1, -1]]]}
func.func @main(%arg0: vector<2x3xi4>) -> vector<2x4xi3> {
  %0 = vector.bitcast %arg0 : vector<2x3xi4> to vector<2x4xi3>
  return %0 : vector<2x4xi3>
}
