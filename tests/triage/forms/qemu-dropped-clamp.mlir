// RISC-V with V drops the umin from trunc(umin(x, 1)) to a vector of i1: the assembly tests only the low bit of x
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,target=riscv64", "backend": "llvm:O0,target=riscv64,cpu=generic-rv64,features=+m/+a/+f/+d/+v,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 60129543602}
// difftest-run: {"args": [[2]], "expect": [[1]]}
func.func @main(%arg0: vector<1xi8>) -> vector<1xi1> {
  %0 = arith.constant dense<1> : vector<1xi8>
  %1 = arith.minui %arg0, %0 : vector<1xi8>
  %2 = arith.trunci %1 : vector<1xi8> to vector<1xi1>
  return %2 : vector<1xi1>
}

// -----

// RISC-V with V drops a clamp to [-1, 0] before a trunc to a vector of i1: the assembly tests only the low bit of x
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,target=riscv64", "backend": "llvm:O0,target=riscv64,cpu=generic-rv64,features=+m/+a/+f/+d/+v,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 60129544110}
// difftest-run: {"args": [[1]], "expect": [[0]]}
func.func @main(%arg0: vector<1xi8>) -> vector<1xi1> {
  %0 = arith.constant dense<0> : vector<1xi8>
  %1 = arith.minsi %arg0, %0 : vector<1xi8>
  %2 = arith.constant dense<-1> : vector<1xi8>
  %3 = arith.maxsi %1, %2 : vector<1xi8>
  %4 = arith.trunci %3 : vector<1xi8> to vector<1xi1>
  return %4 : vector<1xi1>
}
