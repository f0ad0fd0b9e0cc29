// abs(INT_MIN) is taken to be positive as an int, so its sign extension to long is a zero extension
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "opencl:optimiser"
// difftest-cell: {"label": "opencl", "backend": "opencl:platform=portable-computing-language,device=pthread-amd-epyc,exact,form=switch,local=8", "pipeline": "fused", "passes": ["lower-tosa", "fold", "cse", "dce", "outline", "lower-table", "lower-bitcast", "expand-arith", "fuse", "cse", "dce", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1297080123571}
// difftest-builds: {"PoCL 7.1": "wrong"}
// difftest-observed: [2147483648]
// difftest-right: ["opencl / bytes", "opencl / packed", "opencl / i32", "opencl / packed-i32", "opencl:noopt / fused", "opencl:device=oclgrind / fused"]
// difftest-versions: {"opencl platform": "OpenCL 3.0 PoCL 3.0-rc2 Linux, Release, RELOC, LLVM 14.0.6, SLEEF, DISTRO, POCL_DEBUG", "opencl device": "pthread-AMD EPYC; OpenCL 3.0 PoCL HSTR: pthread-x86_64-unknown-linux-gnu-znver3, driver 3.0-rc2", "pyopencl": "2026.1.5", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 302, "index": 179, "options": []}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-fix: "https://github.com/pocl/pocl/blob/0dfd423d532320feb6b2095377070779c8b2dad9/lib/kernel/abs.cl"
// difftest-related: "That version of `abs.cl` uses `__builtin_elementwise_abs`, and its comment gives the least signed number as the reason. We have read it, and have not built it."
// difftest-analysis: "The older `lib/kernel/abs.cl` calls `__builtin_abs`, which is undefined for `INT_MIN`, where OpenCL's `abs` is not. The optimiser may then take the result to be below 2^31. (This analysis is model-labelled.)"
// difftest-run: {"args": [-2147483648], "expect": [-2147483648]}
func.func @main(%arg0: i32) -> i64 {
  %0 = math.absi %arg0 : i32
  %1 = arith.extsi %0 : i32 to i64
  return %1 : i64
}
