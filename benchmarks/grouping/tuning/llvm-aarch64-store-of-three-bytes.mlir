// AArch64's store combine builds a bitcast between different sizes for a truncation to <3 x i8>
// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O0,target=aarch64,load=integer", "backend": "llvm:O0,target=aarch64,cpu=generic,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1]], "expect": [[-1, -1, -1]]}
func.func @main(%arg0: vector<3xi64>) -> vector<3xi8> {
  %0 = arith.trunci %arg0 : vector<3xi64> to vector<3xi8>
  return %0 : vector<3xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,target=aarch64,load=vector", "backend": "llvm:O2,target=aarch64,cpu=generic,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1], [-1, -1, -1]], "expect": [[1, 1, 1]]}
func.func @main(%arg0: vector<3xi64>, %arg1: vector<3xi64>) -> vector<3xi8> {
  %0 = arith.muli %arg0, %arg1 : vector<3xi64>
  %1 = arith.trunci %0 : vector<3xi64> to vector<3xi8>
  return %1 : vector<3xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,target=aarch64,load=vector", "backend": "llvm:O2,target=aarch64,cpu=generic,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1], [7, 7, 7]], "expect": [[-1, -1, -1]]}
func.func @main(%arg0: vector<3xi33>, %arg1: vector<3xi33>) -> vector<3xi8> {
  %0 = arith.shrui %arg0, %arg1 : vector<3xi33>
  %1 = arith.trunci %0 : vector<3xi33> to vector<3xi8>
  return %1 : vector<3xi8>
}
