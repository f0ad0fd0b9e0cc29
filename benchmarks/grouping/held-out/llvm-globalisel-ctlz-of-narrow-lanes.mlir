// AArch64's GlobalISel legalizer makes an invalid mutation for ctlz of narrow lanes
// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O0,target=aarch64,cpu=generic,load=integer", "backend": "llvm:O0,target=aarch64,cpu=generic,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[0, 0], [0, 0]], "expect": [[1, 1]]}
func.func @main(%arg0: vector<2xi1>, %arg1: vector<2xi1>) -> vector<2xi1> {
  %0 = math.ctlz %arg0 : vector<2xi1>
  %1 = arith.addi %0, %arg1 : vector<2xi1>
  return %1 : vector<2xi1>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O0,target=aarch64,cpu=generic,load=vector", "backend": "llvm:O0,target=aarch64,cpu=generic,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[0, 0, 0, 0]], "expect": [[1, 1, 1, 1]]}
func.func @main(%arg0: vector<4xi1>) -> vector<4xi1> {
  %0 = math.ctlz %arg0 : vector<4xi1>
  return %0 : vector<4xi1>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O0,target=aarch64,cpu=generic,load=vector", "backend": "llvm:O0,target=aarch64,cpu=generic,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1], [-1, -1]], "expect": [[-1, -1]]}
func.func @main(%arg0: vector<2xi4>, %arg1: vector<2xi4>) -> vector<2xi4> {
  %0 = math.ctlz %arg0 : vector<2xi4>
  %1 = arith.xori %0, %arg1 : vector<2xi4>
  return %1 : vector<2xi4>
}
