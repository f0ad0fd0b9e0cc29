// The CPU runtime segfaults in a vectorised kernel that calls noinline functions behind a test of the work item's id
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "opencl:platform=intel-r-opencl,device=amd-epyc,exact", "backend": "opencl:platform=intel-r-opencl,device=amd-epyc,exact,form=switch,local=64", "pipeline": "bytes", "passes": ["lower-tosa", "outline", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 4294967348}
// difftest-message: "killed by SIGSEGV"
// difftest-blame: "opencl:optimiser"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "ending": "SIGSEGV"}
// difftest-learned-timeout: 10.3
// difftest-right: ["opencl:platform=intel-r-opencl,device=amd-epyc,exact / fused", "opencl:platform=intel-r-opencl,device=amd-epyc,exact / vector", "opencl:platform=intel-r-opencl,device=amd-epyc,exact / vector-packed", "opencl:platform=intel-r-opencl,device=amd-epyc,exact,noopt / bytes", "opencl:device=pthread-amd-epyc / bytes", "opencl:device=oclgrind / bytes"]
// difftest-versions: {"opencl platform": "OpenCL 3.1 LINUX", "opencl device": "AMD EPYC; OpenCL 3.1 (Build 0), driver 2026.22.10.0.01_160000", "pyopencl": "2026.1.5", "difftest": "0.2.0", "hypothesis": "6.178.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 52, "options": ["-b", "opencl:platform=intel-r-opencl,device=amd-epyc,exact"]}
// difftest-found: "2026-12-26"
// difftest-analysis: "Only work item 0 passes the test, and all that it touches is inside its buffers. On a Zen 3, a debugger shows the fault in `run`, at a `vpbroadcastb` from an address outside them. The crash goes with `CL_CONFIG_USE_VECTORIZER=False`, and also without `noinline`. So the vectoriser seems to make the callee's load even when no lane is active, from an address that was never set. (This analysis is model-labelled.)"
// difftest-run: {"args": [0, 0], "expect": [0]}
func.func @main(%arg0: i8, %arg1: i8) -> i16 {
  %0 = arith.addi %arg0, %arg1 : i8
  %1 = arith.extui %0 : i8 to i16
  return %1 : i16
}
