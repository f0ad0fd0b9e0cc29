// Instruction selection folds a bitcast of the constant <2 x i3> <1, 1> to <3 x i2> as <1, 1, 0>, not <1, -2, 0>
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64,codegen-only", "backend": "llvm:O2,cpu=x86-64,codegen-only,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 81604379577}
// difftest-run: {"args": [], "expect": [[1, -2, 0]]}
func.func @main() -> vector<3xi2> {
  %0 = arith.constant dense<1> : vector<2xi3>
  %1 = vector.bitcast %0 : vector<2xi3> to vector<3xi2>
  return %1 : vector<3xi2>
}

// -----

// For RISC-V too, a bitcast of the constant <2 x i3> <1, 1> to <3 x i2> gives <1, 1, 0>, not <1, -2, 0>
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,target=riscv64", "backend": "llvm:O0,target=riscv64,cpu=generic-rv64,features=+m/+a/+f/+d/+v,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 60129543264}
// difftest-run: {"args": [], "expect": [[1, -2, 0]]}
func.func @main() -> vector<3xi2> {
  %0 = arith.constant dense<1> : vector<2xi3>
  %1 = vector.bitcast %0 : vector<2xi3> to vector<3xi2>
  return %1 : vector<3xi2>
}
