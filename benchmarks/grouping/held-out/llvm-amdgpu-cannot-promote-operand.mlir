// For AMDGPU, type legalization cannot promote the operand of an extension of three lanes
// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,target=amdgpu,cpu=gfx942,load=integer", "backend": "llvm:O2,target=amdgpu,cpu=gfx942,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1], [-1, -1, -1]], "expect": [[0, 0, 0]]}
func.func @main(%arg0: vector<3xi24>, %arg1: vector<3xi24>) -> vector<3xi24> {
  %0 = arith.subi %arg0, %arg1 : vector<3xi24>
  return %0 : vector<3xi24>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O3,target=amdgpu,cpu=gfx942,load=integer", "backend": "llvm:O3,target=amdgpu,cpu=gfx942,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1], [-1, -1, -1]], "expect": [[1, 1, 1]]}
func.func @main(%arg0: vector<3xi24>, %arg1: vector<3xi24>) -> vector<3xi24> {
  %0 = arith.muli %arg0, %arg1 : vector<3xi24>
  return %0 : vector<3xi24>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,target=amdgpu,cpu=gfx942,load=integer", "backend": "llvm:O2,target=amdgpu,cpu=gfx942,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1], [-1, -1, -1]], "expect": [[-1, -1, -1]]}
func.func @main(%arg0: vector<3xi24>, %arg1: vector<3xi24>) -> vector<3xi24> {
  %0 = arith.maxui %arg0, %arg1 : vector<3xi24>
  return %0 : vector<3xi24>
}
