// PoCL 3.0 takes abs of an int to be positive as an int too
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "opencl:platform=portable-computing-language,local=8", "backend": "opencl:platform=portable-computing-language,local=8,form=switch", "pipeline": "fused", "passes": ["lower-tosa", "fold", "cse", "dce", "outline", "lower-table", "lower-bitcast", "expand-arith", "fuse", "cse", "dce", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [-2147483648], "expect": [-2147483648]}
func.func @main(%arg0: i32) -> i64 {
  %0 = math.absi %arg0 : i32
  %1 = arith.extsi %0 : i32 to i64
  return %1 : i64
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "opencl:platform=portable-computing-language,local=1", "backend": "opencl:platform=portable-computing-language,local=1,form=switch", "pipeline": "fused", "passes": ["lower-tosa", "fold", "cse", "dce", "outline", "lower-table", "lower-bitcast", "expand-arith", "fuse", "cse", "dce", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [[-2147483648, -2147483648, -2147483648], [-9223372036854775808, -9223372036854775808, -9223372036854775808]], "expect": [[9223372034707292160, 9223372034707292160, 9223372034707292160]]}
func.func @main(%arg0: vector<3xi32>, %arg1: vector<3xi64>) -> vector<3xi64> {
  %0 = math.absi %arg0 : vector<3xi32>
  %1 = arith.extsi %0 : vector<3xi32> to vector<3xi64>
  %2 = arith.addi %1, %arg1 : vector<3xi64>
  return %2 : vector<3xi64>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "opencl:platform=portable-computing-language,local=8", "backend": "opencl:platform=portable-computing-language,local=8,form=switch", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1}
// difftest-run: {"args": [-2147483648], "expect": [1]}
func.func @main(%arg0: i32) -> i1 {
  %0 = math.absi %arg0 : i32
  %1 = arith.constant 0 : i32
  %2 = arith.cmpi slt, %0, %1 : i32
  return %2 : i1
}
