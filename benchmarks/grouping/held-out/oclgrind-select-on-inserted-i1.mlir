// Oclgrind takes the wrong side of a select whose mask has an inserted i1
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=2", "backend": "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=2", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [-101, 7, [-32768, 20241], [0, 2]], "expect": [[-32768, 2]]}
func.func @main(%arg0: i8, %arg1: i8, %arg2: vector<2xi16>, %arg3: vector<2xi16>) -> vector<2xi16> {
  %0 = arith.cmpi slt, %arg0, %arg1 : i8
  %1 = arith.constant dense<false> : vector<2xi1>
  %2 = vector.insert %0, %1[0] : i1 into vector<2xi1>
  %3 = arith.select %2, %arg2, %arg3 : vector<2xi1>, vector<2xi16>
  return %3 : vector<2xi16>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=2", "backend": "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=2", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [127, 16, [7, 1, 2, -128], [-127, -48, 55, 19]], "expect": [[-127, -48, 2, 19]]}
func.func @main(%arg0: i8, %arg1: i8, %arg2: vector<4xi8>, %arg3: vector<4xi8>) -> vector<4xi8> {
  %0 = arith.cmpi ne, %arg0, %arg1 : i8
  %1 = arith.constant dense<false> : vector<4xi1>
  %2 = vector.insert %0, %1[2] : i1 into vector<4xi1>
  %3 = arith.select %2, %arg2, %arg3 : vector<4xi1>, vector<4xi8>
  return %3 : vector<4xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=2", "backend": "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=2", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [127, 16, [-580772799, 255396586], [734531491, 1682230454]], "expect": [[734531491, 255396586]]}
func.func @main(%arg0: i8, %arg1: i8, %arg2: vector<2xi32>, %arg3: vector<2xi32>) -> vector<2xi32> {
  %0 = arith.cmpi ugt, %arg0, %arg1 : i8
  %1 = arith.constant dense<false> : vector<2xi1>
  %2 = vector.insert %0, %1[1] : i1 into vector<2xi1>
  %3 = arith.select %2, %arg2, %arg3 : vector<2xi1>, vector<2xi32>
  return %3 : vector<2xi32>
}
