// The IR constant folder turns a bitcast of <2 x i3> to <3 x i2> into a <2 x i2>, and EarlyCSE asserts on the type
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 4294970464}
// difftest-run: {"args": [], "expect": [[1, -2, 0]]}
func.func @main() -> vector<3xi2> {
  %0 = arith.constant dense<1> : vector<2xi3>
  %1 = vector.bitcast %0 : vector<2xi3> to vector<3xi2>
  return %1 : vector<3xi2>
}

// -----

// The IR constant folder gives InstCombine a <2 x i2> for a bitcast of a <2 x i3> mask to <3 x i2>, and it asserts
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 47244640692}
// difftest-run: {"args": [[0, 0]], "expect": [[0, 0, 0]]}
func.func @main(%arg0: vector<2xi3>) -> vector<3xi2> {
  %0 = vector.bitcast %arg0 : vector<2xi3> to vector<3xi2>
  %1 = arith.constant dense<1> : vector<3xi2>
  %2 = arith.andi %0, %1 : vector<3xi2>
  return %2 : vector<3xi2>
}

// -----

// The IR constant folder gives VectorCombine an ill-typed constant for a bitcast of <3 x i2> to <2 x i3>, and it asserts
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 47244642167}
// difftest-run: {"args": [[0, 0, 0]], "expect": [[0, 0]]}
func.func @main(%arg0: vector<3xi2>) -> vector<2xi3> {
  %0 = arith.constant dense<1> : vector<3xi2>
  %1 = arith.andi %arg0, %0 : vector<3xi2>
  %2 = vector.bitcast %1 : vector<3xi2> to vector<2xi3>
  return %2 : vector<2xi3>
}

// -----

// From <8 x i3> to <3 x i8>, the type is right and the value wrong
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 914828038397}
// difftest-run: {"args": [], "expect": [[73, -110, 36]]}
func.func @main() -> vector<3xi8> {
  %0 = arith.constant dense<1> : vector<8xi3>
  %1 = vector.bitcast %0 : vector<8xi3> to vector<3xi8>
  return %1 : vector<3xi8>
}

// -----

// VectorCombine takes a mask back across the bitcast, and the folder gets the mask wrong
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1288490189316}
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<33xi8>) -> vector<48xi64> {
  %0 = arith.extui %arg0 : vector<33xi8> to vector<33xi64>
  %1 = vector.bitcast %0 : vector<33xi64> to vector<48xi44>
  %2 = arith.trunci %1 : vector<48xi44> to vector<48xi8>
  %3 = arith.extui %2 : vector<48xi8> to vector<48xi64>
  return %3 : vector<48xi64>
}

// -----

// InstCombine makes a constant for the trunc to i1, and folds it across the bitcast
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 4294970464}
// difftest-run: {"args": [[0, 0]], "expect": [[0, 0, 0]]}
func.func @main(%arg0: vector<2xi3>) -> vector<3xi1> {
  %0 = vector.bitcast %arg0 : vector<2xi3> to vector<3xi2>
  %1 = arith.trunci %0 : vector<3xi2> to vector<3xi1>
  return %1 : vector<3xi1>
}

// -----

// VectorCombine does so, and another assertion meets the wrong type
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 4294970464}
// difftest-run: {"args": [[0, 0, 0]], "expect": [[0, 0]]}
func.func @main(%arg0: vector<3xi2>) -> vector<2xi1> {
  %0 = vector.bitcast %arg0 : vector<3xi2> to vector<2xi3>
  %1 = arith.trunci %0 : vector<2xi3> to vector<2xi1>
  return %1 : vector<2xi1>
}

// -----

// The code generator folds the unoptimised IR just as wrongly, so it cannot judge the passes
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64,load=integer", "backend": "llvm:O2,cpu=x86-64,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1]], "expect": [[-74, 109, -37]]}
func.func @main(%arg0: vector<3xi8>) -> vector<3xi8> {
  %0 = arith.constant dense<1> : vector<8xi3>
  %1 = vector.bitcast %0 : vector<8xi3> to vector<3xi8>
  %2 = arith.xori %1, %arg0 : vector<3xi8>
  return %2 : vector<3xi8>
}
