// "Cannot select" on a store of <8 x i16> truncated to <8 x i1>
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "LLVM ERROR: Cannot select: t49: ch = store<(store (s8) into %ir.v3, addrspace 1), trunc to v8i1> # D:1 t0, t38, t28, undef:i64"
// difftest-blame: "llvm:codegen-amdgpu"
// difftest-cause: "casts and moves on <8 x i1>"
// difftest-cell: {"label": "llvm:O2,target=amdgpu", "backend": "llvm:O2,target=amdgpu,cpu=gfx942,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 68719477508}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-wrong-unchecked: ["llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8", "llvm 23.1.3"]
// difftest-builds: {"llvm 19.1.7": "wrong", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-right: ["llvm:O2,target=amdgpu,cpu=gfx942,load=integer / bytes", "llvm:O2,target=amdgpu,cpu=gfx942,load=integer / packed", "llvm:O2,target=amdgpu,cpu=gfx942,load=integer / i32", "llvm:O2,target=amdgpu,cpu=gfx942,load=integer / packed-i32", "llvm:O2,target=amdgpu,cpu=gfx942,load=integer / fused", "llvm:O2,target=amdgpu,cpu=gfx942,load=integer / vector", "llvm:O0,target=amdgpu,cpu=gfx942,load=integer / vector-packed"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 16, "index": 772, "options": ["-b", "llvm:O2,target=nvptx", "-b", "llvm:O2,target=amdgpu", "-b", "llvm:O2,cpu=x86-64-v4"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "`-debug-only=dagcombine` shows the first combine folding the `trunc` into `store<trunc to v8i1>` of a `v8i16`. So the target calls that truncating store legal, which is the default, but has no pattern for it. It probably lacks `setTruncStoreAction(MVT::v8i16, MVT::v8i1, Expand)`. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-lld 24.0.0git": ["wrong", "Given the input as bitcode, `iree-lld --lto-O0` aborts with the same error."]}
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<8xi16>) -> vector<8xi1> {
  %0 = arith.trunci %arg0 : vector<8xi16> to vector<8xi1>
  return %0 : vector<8xi1>
}
