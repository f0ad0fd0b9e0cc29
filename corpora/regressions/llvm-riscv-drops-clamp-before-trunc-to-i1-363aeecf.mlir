// trunc(umin(x, 1)) to a vector of i1 drops the umin and tests only the low bit
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "llvm:codegen-riscv64"
// difftest-cause: "min or max on lanes of i1"
// difftest-cell: {"label": "llvm:O0,target=riscv64", "backend": "llvm:O0,target=riscv64,cpu=generic-rv64,features=+m/+a/+f/+d/+v,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 60129543602}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "right", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-observed: [[0]]
// difftest-right: ["llvm:O0,target=riscv64,cpu=generic-rv64,features=+m/+a/+f/+d/+v,load=integer / bytes", "llvm:O0,target=riscv64,cpu=generic-rv64,features=+m/+a/+f/+d/+v,load=integer / packed", "llvm:O0,target=riscv64,cpu=generic-rv64,features=+m/+a/+f/+d/+v,load=integer / i32", "llvm:O0,target=riscv64,cpu=generic-rv64,features=+m/+a/+f/+d/+v,load=integer / packed-i32", "llvm:O0,target=riscv64,cpu=generic-rv64,features=+m/+a/+f/+d/+v,load=integer / fused", "llvm:O0,target=riscv64,cpu=generic-rv64,features=+m/+a/+f/+d/+v,load=integer / vector", "llvm:O2,target=riscv64,cpu=generic-rv64,features=+m/+a/+f/+d/+v,load=integer / vector-packed", "llvm:O0,target=riscv64,cpu=generic-rv64,features=+m/+a/+f/+d,load=integer / vector-packed"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "qemu": "7.2.22", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 14, "index": 1458, "options": ["-b", "llvm:target=riscv64"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "The DAG combiner turns the pair into `v1i1 = truncate_usat_u`, which is right. The RISC-V lowering then treats that node like a plain truncation to a mask, as `vand.vi` with 1 and `vmsne.vi`, and loses the saturation. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-lld 24.0.0git": ["wrong", "Given the input as bitcode, `iree-lld --lto-O0` emits the same instructions as `llc` 22.1.8."]}
// difftest-run: {"args": [[2]], "expect": [[1]]}
func.func @main(%arg0: vector<1xi8>) -> vector<1xi1> {
  %0 = arith.constant dense<1> : vector<1xi8>
  %1 = arith.minui %arg0, %0 : vector<1xi8>
  %2 = arith.trunci %1 : vector<1xi8> to vector<1xi1>
  return %2 : vector<1xi1>
}
