// PromoteIntRes_TRUNCATE builds a truncate that widens
// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,target=amdgpu,load=integer", "backend": "llvm:O2,target=amdgpu,cpu=gfx942,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[0, 0], [0, 0]], "expect": [[0, 0]]}
func.func @main(%arg0: vector<2xi2>, %arg1: vector<2xi2>) -> vector<2xi2> {
  %0 = arith.addi %arg0, %arg1 : vector<2xi2>
  %1 = arith.xori %0, %arg0 : vector<2xi2>
  return %1 : vector<2xi2>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v4,load=integer", "backend": "llvm:O2,cpu=x86-64-v4,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]]}
func.func @main(%arg0: vector<33xi4>) -> vector<33xi2> {
  %0 = arith.trunci %arg0 : vector<33xi4> to vector<33xi2>
  return %0 : vector<33xi2>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,target=amdgpu,load=vector", "backend": "llvm:O2,target=amdgpu,cpu=gfx942,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1], [-1, -1]], "expect": [[1, 1]]}
func.func @main(%arg0: vector<2xi4>, %arg1: vector<2xi4>) -> vector<2xi4> {
  %0 = arith.muli %arg0, %arg1 : vector<2xi4>
  return %0 : vector<2xi4>
}
