// Oclgrind's simulator takes the wrong side of a select whose mask is sext of an i1 inserted in a vector; its IR is right
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "opencl:optimiser"
// difftest-cell: {"label": "opencl:device=oclgrind", "backend": "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=2", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 85899347162}
// difftest-observed: [[1, 0]]
// difftest-right: ["opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=2 / bytes", "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=2 / packed", "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=2 / i32", "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=2 / packed-i32", "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=2 / fused", "opencl:platform=oclgrind,device=oclgrind-simulator,exact,form=kernels,local=2,noopt / vector", "opencl:device=pthread-amd-epyc / vector"]
// difftest-versions: {"opencl platform": "OpenCL 1.2 (Oclgrind 21.10)", "opencl device": "Oclgrind Simulator; OpenCL 1.2 (Oclgrind 21.10), driver Oclgrind 21.10", "pyopencl": "2026.1.5", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 20, "index": 1242, "options": ["-b", "opencl:device=oclgrind"]}
// difftest-counted: false
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-run: {"args": [-1, -1, [0, 0], [1, 0]], "expect": [[0, 0]]}
func.func @main(%arg0: i8, %arg1: i8, %arg2: vector<2xi8>, %arg3: vector<2xi8>) -> vector<2xi8> {
  %0 = arith.cmpi eq, %arg0, %arg1 : i8
  %1 = arith.constant dense<false> : vector<2xi1>
  %2 = vector.insert %0, %1[0] : i1 into vector<2xi1>
  %3 = arith.select %2, %arg2, %arg3 : vector<2xi1>, vector<2xi8>
  return %3 : vector<2xi8>
}
