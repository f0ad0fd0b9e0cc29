// PoCL 3.0 takes abs of an int to be positive as an int too, so the sign extension of abs(INT_MIN) is a zero extension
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
// difftest-run: {"args": [-2147483648], "expect": [-2147483648]}
func.func @main(%arg0: i32) -> i64 {
  %0 = math.absi %arg0 : i32
  %1 = arith.extsi %0 : i32 to i64
  return %1 : i64
}
