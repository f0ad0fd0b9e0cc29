// For AMDGPU, PromoteIntRes_TRUNCATE builds a truncate that widens, and asserts, on <2 x i8> truncated to <2 x i2> and added
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,target=amdgpu", "backend": "llvm:O2,target=amdgpu,cpu=gfx942,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 68719476736}
// difftest-run: {"args": [[0, 0], [0, 0]], "expect": [[0, 0]]}
func.func @main(%arg0: vector<2xi2>, %arg1: vector<2xi2>) -> vector<2xi2> {
  %0 = arith.addi %arg0, %arg1 : vector<2xi2>
  return %0 : vector<2xi2>
}

// -----
// The same with AVX-512, on <33 x i4> truncated to <33 x i2>
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v4", "backend": "llvm:O2,cpu=x86-64-v4,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 889058231994}
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<33xi4>) -> vector<33xi2> {
  %0 = arith.trunci %arg0 : vector<33xi4> to vector<33xi2>
  return %0 : vector<33xi2>
}
