// AMDGPU cannot select a store that truncates to a vector of i1
// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,target=amdgpu,cpu=gfx942,load=vector", "backend": "llvm:O2,target=amdgpu,cpu=gfx942,load=vector", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1], [-1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<8xi16>, %arg1: vector<8xi16>) -> vector<8xi1> {
  %0 = arith.addi %arg0, %arg1 : vector<8xi16>
  %1 = arith.trunci %0 : vector<8xi16> to vector<8xi1>
  return %1 : vector<8xi1>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O3,target=amdgpu,cpu=gfx942,load=integer", "backend": "llvm:O3,target=amdgpu,cpu=gfx942,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]]}
func.func @main(%arg0: vector<16xi16>) -> vector<16xi1> {
  %0 = arith.trunci %arg0 : vector<16xi16> to vector<16xi1>
  return %0 : vector<16xi1>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,target=amdgpu,cpu=gfx942,load=integer", "backend": "llvm:O2,target=amdgpu,cpu=gfx942,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[[-1, -1, -1, -1], [-1, -1, -1, -1]], [[-1, -1, -1, -1], [-1, -1, -1, -1]]], "expect": [[[1, 1, 1, 1], [1, 1, 1, 1]]]}
func.func @main(%arg0: vector<2x4xi16>, %arg1: vector<2x4xi16>) -> vector<2x4xi1> {
  %0 = arith.muli %arg0, %arg1 : vector<2x4xi16>
  %1 = arith.trunci %0 : vector<2x4xi16> to vector<2x4xi1>
  return %1 : vector<2x4xi1>
}
