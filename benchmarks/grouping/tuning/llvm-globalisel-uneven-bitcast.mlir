// GlobalISel's lowerBitcast asserts on lanes that do not divide evenly
// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O0,target=aarch64,load=integer", "backend": "llvm:O0,target=aarch64,cpu=generic,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1], [-1, -1]], "expect": [[-2, -2]]}
func.func @main(%arg0: vector<3xi2>, %arg1: vector<2xi3>) -> vector<2xi3> {
  %0 = vector.bitcast %arg0 : vector<3xi2> to vector<2xi3>
  %1 = arith.addi %0, %arg1 : vector<2xi3>
  return %1 : vector<2xi3>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O0,target=aarch64,load=integer", "backend": "llvm:O0,target=aarch64,cpu=generic,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1], [-1, -1, -1, -1, -1]], "expect": [[0, 0, 0, 0]]}
func.func @main(%arg0: vector<5xi4>, %arg1: vector<5xi4>) -> vector<4xi5> {
  %0 = arith.xori %arg0, %arg1 : vector<5xi4>
  %1 = vector.bitcast %0 : vector<5xi4> to vector<4xi5>
  return %1 : vector<4xi5>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O0,target=aarch64,load=vector", "backend": "llvm:O0,target=aarch64,cpu=generic,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1], [-1, -1, -1]], "expect": [[-258, -17]]}
func.func @main(%arg0: vector<3xi8>, %arg1: vector<3xi8>) -> vector<2xi12> {
  %0 = arith.addi %arg0, %arg1 : vector<3xi8>
  %1 = vector.bitcast %0 : vector<3xi8> to vector<2xi12>
  return %1 : vector<2xi12>
}
