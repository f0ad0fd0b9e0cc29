// RISC-V with V drops a clamp before a truncation to a vector of i1
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,target=riscv64,load=integer", "backend": "llvm:O0,target=riscv64,cpu=generic-rv64,features=+m/+a/+f/+d/+v,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-128, -128, -128, -128], [1, 1, 1, 1]], "expect": [[0, 0, 0, 0]]}
func.func @main(%arg0: vector<4xi8>, %arg1: vector<4xi1>) -> vector<4xi1> {
  %0 = arith.constant dense<1> : vector<4xi8>
  %1 = arith.minui %arg0, %0 : vector<4xi8>
  %2 = arith.trunci %1 : vector<4xi8> to vector<4xi1>
  %3 = arith.xori %2, %arg1 : vector<4xi1>
  return %3 : vector<4xi1>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,target=riscv64,load=integer", "backend": "llvm:O0,target=riscv64,cpu=generic-rv64,features=+m/+a/+f/+d/+v,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[1]], "expect": [[0]]}
func.func @main(%arg0: vector<1xi8>) -> vector<1xi1> {
  %0 = arith.constant dense<0> : vector<1xi8>
  %1 = arith.minsi %arg0, %0 : vector<1xi8>
  %2 = arith.constant dense<-1> : vector<1xi8>
  %3 = arith.maxsi %1, %2 : vector<1xi8>
  %4 = arith.trunci %3 : vector<1xi8> to vector<1xi1>
  return %4 : vector<1xi1>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,target=riscv64,load=vector", "backend": "llvm:O0,target=riscv64,cpu=generic-rv64,features=+m/+a/+f/+d/+v,load=vector", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-164681100, -1182018204, -1970415652, 1189238665, 689995123, -129169367, -2078469599, 497639016], [-492893, 955338608, -225260017, -194911, 14253, 521387, 52570700, -4083260]], "expect": [[1, 1, 1, 1, 1, 1, 1, 1]]}
func.func @main(%arg0: vector<8xi32>, %arg1: vector<8xi32>) -> vector<8xi1> {
  %0 = arith.subi %arg0, %arg1 : vector<8xi32>
  %1 = arith.constant dense<1> : vector<8xi32>
  %2 = arith.minui %0, %1 : vector<8xi32>
  %3 = arith.trunci %2 : vector<8xi32> to vector<8xi1>
  return %3 : vector<8xi1>
}
