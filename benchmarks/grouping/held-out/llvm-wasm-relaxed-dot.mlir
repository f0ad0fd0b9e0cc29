// WebAssembly selects relaxed_dot without the feature
// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,target=wasm32,cpu=generic,features=+simd128,load=vector", "backend": "llvm:O2,target=wasm32,cpu=generic,features=+simd128,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1], [-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[2, 2, 2, 2, 2, 2, 2, 2]]}
func.func @main(%arg0: vector<16xi8>, %arg1: vector<16xi8>) -> vector<8xi16> {
  %0 = arith.extsi %arg0 : vector<16xi8> to vector<16xi16>
  %1 = arith.extsi %arg1 : vector<16xi8> to vector<16xi16>
  %2 = arith.muli %0, %1 : vector<16xi16>
  %3, %4 = vector.deinterleave %2 : vector<16xi16> -> vector<8xi16>
  %5 = arith.addi %3, %4 : vector<8xi16>
  return %5 : vector<8xi16>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O3,target=wasm32,cpu=generic,features=+simd128,load=vector", "backend": "llvm:O3,target=wasm32,cpu=generic,features=+simd128,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1], [-1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[-3, -3, -3, -3, -3, -3, -3, -3]]}
func.func @main(%arg0: vector<16xi8>, %arg1: vector<8xi16>) -> vector<8xi16> {
  %0 = arith.extsi %arg0 : vector<16xi8> to vector<16xi16>
  %1 = arith.muli %0, %0 : vector<16xi16>
  %2, %3 = vector.deinterleave %1 : vector<16xi16> -> vector<8xi16>
  %4 = arith.addi %3, %2 : vector<8xi16>
  %5 = arith.xori %4, %arg1 : vector<8xi16>
  return %5 : vector<8xi16>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,target=wasm32,cpu=generic,features=+simd128,load=integer", "backend": "llvm:O2,target=wasm32,cpu=generic,features=+simd128,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1], [-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1], [-1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[-3, -3, -3, -3, -3, -3, -3, -3]]}
func.func @main(%arg0: vector<16xi8>, %arg1: vector<16xi8>, %arg2: vector<8xi16>) -> vector<8xi16> {
  %0 = arith.extsi %arg0 : vector<16xi8> to vector<16xi16>
  %1 = arith.extsi %arg1 : vector<16xi8> to vector<16xi16>
  %2 = arith.muli %0, %1 : vector<16xi16>
  %3, %4 = vector.deinterleave %2 : vector<16xi16> -> vector<8xi16>
  %5 = arith.addi %4, %3 : vector<8xi16>
  %6 = arith.xori %5, %arg2 : vector<8xi16>
  return %6 : vector<8xi16>
}
