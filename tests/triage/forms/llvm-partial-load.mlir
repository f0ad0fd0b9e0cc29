// VectorCombine shrinks a load of <8 x i1> to <1 x i1>, so the byte's other seven bits reach the zext's result
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=vector", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 47244640489}
// difftest-run: {"args": [[0]], "expect": [[0]]}
func.func @main(%arg0: vector<1xi1>) -> vector<1xi8> {
  %0 = arith.extui %arg0 : vector<1xi1> to vector<1xi8>
  return %0 : vector<1xi8>
}

// -----

// VectorCombine shrinks loads of <4 x i2> to <1 x i2>, and a division by umax(x, 1) then dies of SIGFPE
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=vector", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 4294970747}
// difftest-run: {"args": [[0], [0]], "expect": [[0]]}
func.func @main(%arg0: vector<1xi2>, %arg1: vector<1xi2>) -> vector<1xi2> {
  %0 = arith.constant dense<1> : vector<1xi2>
  %1 = arith.maxui %arg0, %0 : vector<1xi2>
  %2 = arith.divsi %arg1, %1 : vector<1xi2>
  return %2 : vector<1xi2>
}
