// "Do not know how to promote this operator's operand!" on a zext of <3 x i24> to <3 x i32>
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "LLVM ERROR: Do not know how to promote this operator's operand!"
// difftest-blame: "llvm:codegen-amdgpu"
// difftest-cause: "add on lanes of i24"
// difftest-cell: {"label": "llvm:O2,target=amdgpu", "backend": "llvm:O2,target=amdgpu,cpu=gfx942,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 68719477032}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-wrong-unchecked: ["llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8", "llvm 23.1.3"]
// difftest-builds: {"llvm 19.1.7": "wrong", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-right: ["llvm:O2,target=amdgpu,cpu=gfx942,load=integer / bytes", "llvm:O2,target=amdgpu,cpu=gfx942,load=integer / packed", "llvm:O2,target=amdgpu,cpu=gfx942,load=integer / i32", "llvm:O2,target=amdgpu,cpu=gfx942,load=integer / packed-i32", "llvm:O2,target=amdgpu,cpu=gfx942,load=integer / fused"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 16, "index": 296, "options": ["-b", "llvm:O2,target=nvptx", "-b", "llvm:O2,target=amdgpu", "-b", "llvm:O2,cpu=x86-64-v4"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "`-debug-only=legalize-types` shows that the `v3i24` operand of the `zero_extend` is widened to `v4i24`, which gives `v3i32 = zero_extend_vector_inreg`. `v4i24` must then be promoted, and `PromoteIntegerOperand` has no case for that node. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-lld 24.0.0git": ["wrong", "Given the input as bitcode, `iree-lld --lto-O0` aborts with the same error."]}
// difftest-run: {"args": [[0, 0, 0], [0, 0, 0]], "expect": [[0, 0, 0]]}
func.func @main(%arg0: vector<3xi24>, %arg1: vector<3xi24>) -> vector<3xi24> {
  %0 = arith.addi %arg0, %arg1 : vector<3xi24>
  return %0 : vector<3xi24>
}
