// For LoongArch, a division by a constant leaves a node of illegal type
// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,target=loongarch64,cpu=la464,load=vector", "backend": "llvm:O2,target=loongarch64,cpu=la464,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<8xi12>) -> vector<8xi12> {
  %0 = arith.constant dense<-2047> : vector<8xi12>
  %1 = arith.divsi %arg0, %0 : vector<8xi12>
  return %1 : vector<8xi12>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,target=loongarch64,cpu=la464,load=vector", "backend": "llvm:O2,target=loongarch64,cpu=la464,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<16xi10>) -> vector<16xi10> {
  %0 = arith.constant dense<-511> : vector<16xi10>
  %1 = arith.divsi %arg0, %0 : vector<16xi10>
  return %1 : vector<16xi10>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,target=loongarch64,cpu=la464,load=integer", "backend": "llvm:O2,target=loongarch64,cpu=la464,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<8xi9>) -> vector<8xi9> {
  %0 = arith.constant dense<-255> : vector<8xi9>
  %1 = arith.divsi %arg0, %0 : vector<8xi9>
  return %1 : vector<8xi9>
}
