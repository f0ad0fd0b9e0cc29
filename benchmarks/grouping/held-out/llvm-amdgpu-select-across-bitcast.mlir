// AMDGPU's foldBinOpIntoSelect looks through a bitcast that changes the number of lanes
// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,target=amdgpu,cpu=gfx942,load=vector", "backend": "llvm:O2,target=amdgpu,cpu=gfx942,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[0, 0]], "expect": [[6, 0, 6, 0]]}
func.func @main(%arg0: vector<2xi1>) -> vector<4xi16> {
  %0 = arith.constant dense<5> : vector<2xi32>
  %1 = arith.constant dense<2> : vector<2xi32>
  %2 = arith.select %arg0, %0, %1 : vector<2xi1>, vector<2xi32>
  %3 = vector.bitcast %2 : vector<2xi32> to vector<4xi16>
  %4 = arith.constant dense<3> : vector<4xi16>
  %5 = arith.muli %3, %4 : vector<4xi16>
  return %5 : vector<4xi16>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O3,target=amdgpu,cpu=gfx942,load=integer", "backend": "llvm:O3,target=amdgpu,cpu=gfx942,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[0]], "expect": [[5, 3, 3, 3]]}
func.func @main(%arg0: vector<1xi1>) -> vector<4xi8> {
  %0 = arith.constant dense<5> : vector<1xi32>
  %1 = arith.constant dense<2> : vector<1xi32>
  %2 = arith.select %arg0, %0, %1 : vector<1xi1>, vector<1xi32>
  %3 = vector.bitcast %2 : vector<1xi32> to vector<4xi8>
  %4 = arith.constant dense<3> : vector<4xi8>
  %5 = arith.addi %3, %4 : vector<4xi8>
  return %5 : vector<4xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,target=amdgpu,cpu=gfx942,load=vector", "backend": "llvm:O2,target=amdgpu,cpu=gfx942,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[0, 0, 0, 0]], "expect": [[511, 511]]}
func.func @main(%arg0: vector<4xi1>) -> vector<2xi16> {
  %0 = arith.constant dense<5> : vector<4xi8>
  %1 = arith.constant dense<2> : vector<4xi8>
  %2 = arith.select %arg0, %0, %1 : vector<4xi1>, vector<4xi8>
  %3 = vector.bitcast %2 : vector<4xi8> to vector<2xi16>
  %4 = arith.constant dense<3> : vector<2xi16>
  %5 = arith.subi %3, %4 : vector<2xi16>
  return %5 : vector<2xi16>
}
