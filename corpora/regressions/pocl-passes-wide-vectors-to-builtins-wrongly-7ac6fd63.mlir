// On a Zen 4, vload16 and vstore16 of 512 bits or more hang or give wrong values
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "opencl:cpu=detected,local=8", "backend": "opencl:platform=portable-computing-language,device=pthread-amd-epyc,exact,cpu=detected,form=switch,local=8", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 0}
// difftest-builds: {"PoCL 7.1": "right"}
// difftest-message: "wrong values"
// difftest-blame: "opencl:compiler"
// difftest-timeout: 3.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-observed: [[-1, -1, -1, -1, -1, -1, -1, -1, 2, 0, 0, 0, 0, 0, 0, 0]]
// difftest-learned-timeout: 3.0
// difftest-right: ["opencl:cpu=detected,local=8 / bytes", "opencl:cpu=detected,local=8 / packed", "opencl:cpu=detected,local=8 / i32", "opencl:cpu=detected,local=8 / packed-i32", "opencl:cpu=detected,local=8 / fused", "opencl:device=oclgrind / vector"]
// difftest-versions: {"opencl platform": "OpenCL 3.0 PoCL 3.0-rc2 Linux, Release, RELOC, LLVM 14.0.6, SLEEF, DISTRO, POCL_DEBUG", "opencl device": "pthread-AMD EPYC; OpenCL 3.0 PoCL HSTR: pthread-x86_64-unknown-linux-gnu-znver3, driver 3.0-rc2", "pyopencl": "2026.1.5", "difftest": "0.2.0", "hypothesis": "6.178.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-26"
// difftest-analysis: "LLVM 14 calls a Zen 4 `znver3`, which lacks AVX-512, and PoCL compiles kernels for that. It picks its built-in functions by the host's features, and so links those built for AVX-512. The two probably pass wide vectors in different registers. The kernel is right when it is compiled for `skylake-avx512` too. (This analysis is model-labelled.)"
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]]}
func.func @main(%arg0: vector<16xi64>) -> vector<16xi64> {
  return %arg0 : vector<16xi64>
}
