// Oclgrind's simulator does not implement llvm.fshl, which its own optimiser makes of two shifts and an or
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "Oclgrind: Undefined external function: llvm.fshl.i32"
// difftest-blame: "opencl:optimiser"
// difftest-root: "Oclgrind lacks intrinsics that its optimiser makes"
// difftest-cell: {"label": "opencl:device=oclgrind", "backend": "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=3", "pipeline": "packed-i32", "passes": ["lower-tosa", "outline", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-words", "lower-trunc-to-i1", "adjust-width", "split-i64"], "junk": 85899345982}
// difftest-right: ["opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=3 / bytes", "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=3 / packed", "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=3 / fused", "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=3 / vector", "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=3 / vector-packed", "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=3,noopt / packed-i32", "opencl:device=pthread-amd-epyc / packed-i32"]
// difftest-versions: {"opencl platform": "OpenCL 1.2 (Oclgrind 21.10)", "opencl device": "Oclgrind Simulator; OpenCL 1.2 (Oclgrind 21.10), driver Oclgrind 21.10", "pyopencl": "2026.1.5", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 20, "index": 62, "options": ["-b", "opencl:device=oclgrind"]}
// difftest-upstream: "https://github.com/jrprice/Oclgrind/issues/205"
// difftest-counted: false
// difftest-found: "2026-12-25"
// difftest-run: {"args": [0], "expect": [0]}
func.func @main(%arg0: i33) -> i64 {
  %0 = arith.extsi %arg0 : i33 to i64
  return %0 : i64
}
