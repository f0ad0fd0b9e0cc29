// LLVM 14's X86 backend aborts with "Cannot select" on a constant v8i32 BUILD_VECTOR for a long4 division by constants; the fault is LLVM's, and is gone in 16
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "LLVM ERROR: Cannot select: 0x7f032536f148: v8i32 = BUILD_VECTOR Constant:i32<1>, Constant:i32<0>, Constant:i32<1>, Constant:i32<0>, Constant:i32<1>, Constant:i32<0>, Constant:i32<1>, Constant:i32<0>"
// difftest-blame: "opencl:optimiser"
// difftest-cell: {"label": "opencl", "backend": "opencl:platform=portable-computing-language,device=pthread-amd-epyc,exact,form=switch,local=32,vector-bits=256", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 128849020669}
// difftest-builds: {"PoCL 7.1": "right"}
// difftest-right: ["opencl:platform=portable-computing-language,device=pthread-amd-epyc,exact,form=switch,local=32 / bytes", "opencl:platform=portable-computing-language,device=pthread-amd-epyc,exact,form=switch,local=32 / packed", "opencl:platform=portable-computing-language,device=pthread-amd-epyc,exact,form=switch,local=32 / fused", "opencl:platform=portable-computing-language,device=pthread-amd-epyc,exact,form=switch,local=32,noopt / vector", "opencl:device=oclgrind / vector"]
// difftest-versions: {"opencl platform": "OpenCL 3.0 PoCL 3.0-rc2 Linux, Release, RELOC, LLVM 14.0.6, SLEEF, DISTRO, POCL_DEBUG", "opencl device": "pthread-AMD EPYC; OpenCL 3.0 PoCL HSTR: pthread-x86_64-unknown-linux-gnu-znver3, driver 3.0-rc2", "pyopencl": "2026.1.5", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 30, "index": 1789, "options": []}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "The fault is in LLVM 14, and not in PoCL's own code. Before the kernel was cut down, we kept its `parallel.bc` with `POCL_LEAVE_KERNEL_COMPILER_TEMP_FILES=1`. Debian's `llc` 14.0.6 with `-mcpu=znver3` aborts on it with the same message, and `llc` 16, 19 and 22 compile it. So building PoCL with LLVM 16 or later should be enough. (This analysis is model-labelled.)"
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<12xi1>) -> vector<12xi64> {
  %0 = arith.extui %arg0 : vector<12xi1> to vector<12xi64>
  %1 = arith.constant dense<[1, 1, 1, 1, 1, 1, 1, 1, 256, 3, 9, 2]> : vector<12xi64>
  %2 = arith.ceildivsi %0, %1 : vector<12xi64>
  return %2 : vector<12xi64>
}
