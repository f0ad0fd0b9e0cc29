// VectorCombine shrinks a load to a type that is not whole bytes
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3,load=vector", "backend": "llvm:O2,cpu=x86-64-v3,load=vector", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[0], [1]], "expect": [[0]]}
func.func @main(%arg0: vector<1xi1>, %arg1: vector<1xi8>) -> vector<1xi8> {
  %0 = arith.extui %arg0 : vector<1xi1> to vector<1xi8>
  %1 = arith.muli %0, %arg1 : vector<1xi8>
  return %1 : vector<1xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3,load=vector", "backend": "llvm:O2,cpu=x86-64-v3,load=vector", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[0], [0]], "expect": [[0]]}
func.func @main(%arg0: vector<1xi2>, %arg1: vector<1xi2>) -> vector<1xi2> {
  %0 = arith.constant dense<1> : vector<1xi2>
  %1 = arith.maxui %arg0, %0 : vector<1xi2>
  %2 = arith.divsi %arg1, %1 : vector<1xi2>
  return %2 : vector<1xi2>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O3,cpu=x86-64,load=vector", "backend": "llvm:O3,cpu=x86-64,load=vector", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[0]], "expect": [[0]]}
func.func @main(%arg0: vector<1xi4>) -> vector<1xi32> {
  %0 = arith.extui %arg0 : vector<1xi4> to vector<1xi32>
  return %0 : vector<1xi32>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v2,load=vector", "backend": "llvm:O2,cpu=x86-64-v2,load=vector", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1], [-1]], "expect": [[-4]]}
func.func @main(%arg0: vector<1xi2>, %arg1: vector<1xi16>) -> vector<1xi16> {
  %0 = arith.extui %arg0 : vector<1xi2> to vector<1xi16>
  %1 = arith.subi %arg1, %0 : vector<1xi16>
  return %1 : vector<1xi16>
}
