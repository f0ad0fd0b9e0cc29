// The IR constant folder mishandles a bitcast between lanes that do not divide evenly
// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3,load=integer", "backend": "llvm:O2,cpu=x86-64-v3,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[0, 0, 0]], "expect": [[1, -1, -2]]}
func.func @main(%arg0: vector<3xi2>) -> vector<3xi2> {
  %0 = arith.constant dense<-3> : vector<2xi3>
  %1 = vector.bitcast %0 : vector<2xi3> to vector<3xi2>
  %2 = arith.addi %1, %arg0 : vector<3xi2>
  return %2 : vector<3xi2>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3,load=integer", "backend": "llvm:O2,cpu=x86-64-v3,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[0, 0]], "expect": [[0, 0, 0]]}
func.func @main(%arg0: vector<2xi3>) -> vector<3xi2> {
  %0 = vector.bitcast %arg0 : vector<2xi3> to vector<3xi2>
  %1 = arith.constant dense<1> : vector<3xi2>
  %2 = arith.andi %0, %1 : vector<3xi2>
  return %2 : vector<3xi2>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64,load=integer", "backend": "llvm:O2,cpu=x86-64,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1]], "expect": [[-74, 109, -37]]}
func.func @main(%arg0: vector<3xi8>) -> vector<3xi8> {
  %0 = arith.constant dense<1> : vector<8xi3>
  %1 = vector.bitcast %0 : vector<8xi3> to vector<3xi8>
  %2 = arith.xori %1, %arg0 : vector<3xi8>
  return %2 : vector<3xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O1,cpu=x86-64,load=vector", "backend": "llvm:O1,cpu=x86-64,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1]], "expect": [[6, -13, -7, 12]]}
func.func @main(%arg0: vector<4xi5>) -> vector<4xi5> {
  %0 = arith.constant dense<-7> : vector<5xi4>
  %1 = vector.bitcast %0 : vector<5xi4> to vector<4xi5>
  %2 = arith.subi %arg0, %1 : vector<4xi5>
  return %2 : vector<4xi5>
}
