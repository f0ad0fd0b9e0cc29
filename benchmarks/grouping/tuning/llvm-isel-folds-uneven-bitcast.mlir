// Instruction selection folds a constant's bitcast between uneven lanes to the wrong value
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64,codegen-only,load=vector", "backend": "llvm:O2,cpu=x86-64,codegen-only,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[0, 0, 0]], "expect": [[1, -2, 0]]}
func.func @main(%arg0: vector<3xi2>) -> vector<3xi2> {
  %0 = arith.constant dense<1> : vector<2xi3>
  %1 = vector.bitcast %0 : vector<2xi3> to vector<3xi2>
  %2 = arith.xori %1, %arg0 : vector<3xi2>
  return %2 : vector<3xi2>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,target=riscv64,load=integer", "backend": "llvm:O0,target=riscv64,cpu=generic-rv64,features=+m/+a/+f/+d/+v,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [], "expect": [[1, -2, 0]]}
func.func @main() -> vector<3xi2> {
  %0 = arith.constant dense<1> : vector<2xi3>
  %1 = vector.bitcast %0 : vector<2xi3> to vector<3xi2>
  return %1 : vector<3xi2>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,cpu=x86-64-v3,load=integer", "backend": "llvm:O0,cpu=x86-64-v3,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1]], "expect": [[-38, -75, 108]]}
func.func @main(%arg0: vector<3xi8>) -> vector<3xi8> {
  %0 = arith.constant dense<3> : vector<8xi3>
  %1 = vector.bitcast %0 : vector<8xi3> to vector<3xi8>
  %2 = arith.addi %1, %arg0 : vector<3xi8>
  return %2 : vector<3xi8>
}
