// InstCombine asserts in scaleShuffleMaskElts on a splat of an uneven bitcast
// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3,load=vector", "backend": "llvm:O2,cpu=x86-64-v3,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1], [-1, -1, -1]], "expect": [[-2, -2, -2]]}
func.func @main(%arg0: vector<2xi3>, %arg1: vector<3xi2>) -> vector<3xi2> {
  %0 = vector.bitcast %arg0 : vector<2xi3> to vector<3xi2>
  %1 = vector.shuffle %0, %0 [0, 0, 0] : vector<3xi2>, vector<3xi2>
  %2 = arith.addi %1, %arg1 : vector<3xi2>
  return %2 : vector<3xi2>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O3,cpu=x86-64,load=integer", "backend": "llvm:O3,cpu=x86-64,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1], [-1, -1, -1, -1]], "expect": [[-2, -2, -2, -2, -2]]}
func.func @main(%arg0: vector<4xi5>, %arg1: vector<4xi5>) -> vector<5xi4> {
  %0 = arith.addi %arg0, %arg1 : vector<4xi5>
  %1 = vector.bitcast %0 : vector<4xi5> to vector<5xi4>
  %2 = vector.shuffle %1, %1 [0, 0, 0, 0, 0] : vector<5xi4>, vector<5xi4>
  return %2 : vector<5xi4>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O1,cpu=x86-64,load=vector", "backend": "llvm:O1,cpu=x86-64,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1]], "expect": [[-1, -1, -1, -1]]}
func.func @main(%arg0: vector<3xi4>) -> vector<4xi16> {
  %0 = vector.bitcast %arg0 : vector<3xi4> to vector<4xi3>
  %1 = vector.shuffle %0, %0 [0, 0, 0, 0] : vector<4xi3>, vector<4xi3>
  %2 = arith.extsi %1 : vector<4xi3> to vector<4xi16>
  return %2 : vector<4xi16>
}
