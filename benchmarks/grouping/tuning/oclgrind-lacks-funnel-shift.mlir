// Oclgrind lacks the funnel shift that its own optimiser makes
// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "opencl:device=oclgrind,local=2", "backend": "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=2", "pipeline": "packed-i32", "passes": ["lower-tosa", "outline", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-words", "lower-trunc-to-i1", "adjust-width", "split-i64"], "junk": 1}
// difftest-run: {"args": [-1], "expect": [-1]}
func.func @main(%arg0: i33) -> i64 {
  %0 = arith.extsi %arg0 : i33 to i64
  return %0 : i64
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "opencl:device=oclgrind,local=2", "backend": "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=2", "pipeline": "i32", "passes": ["lower-tosa", "outline", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-words", "lower-trunc-to-i1", "adjust-width", "split-i64"], "junk": 1}
// difftest-run: {"args": [-1, -1], "expect": [31]}
func.func @main(%arg0: i64, %arg1: i64) -> i64 {
  %0 = arith.constant 5 : i64
  %1 = arith.shli %arg0, %0 : i64
  %2 = arith.xori %1, %arg1 : i64
  return %2 : i64
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "opencl:device=oclgrind,local=1", "backend": "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=1", "pipeline": "fused", "passes": ["lower-tosa", "fold", "cse", "dce", "outline", "lower-table", "lower-bitcast", "expand-arith", "fuse", "cse", "dce", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1}
// difftest-run: {"args": [-1], "expect": [-1]}
func.func @main(%arg0: i32) -> i32 {
  %0 = arith.constant 3 : i32
  %1 = arith.constant 29 : i32
  %2 = arith.shli %arg0, %0 : i32
  %3 = arith.shrui %arg0, %1 : i32
  %4 = arith.ori %2, %3 : i32
  return %4 : i32
}
