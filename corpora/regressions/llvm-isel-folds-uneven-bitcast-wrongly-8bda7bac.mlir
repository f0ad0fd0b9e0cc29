// [DAGCombiner] A constant bitcast of <2 x i3> to <3 x i2> is folded to the wrong lanes
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "llvm:codegen"
// difftest-cause: "casts and moves on <3 x i2>"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64,codegen-only", "backend": "llvm:O2,cpu=x86-64,codegen-only,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 81604379577}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "wrong", "llvm 19.1.7": "wrong", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-observed: [[1, 1, 0]]
// difftest-right: ["llvm:O2,cpu=x86-64,codegen-only,load=vector / bytes", "llvm:O2,cpu=x86-64,codegen-only,load=vector / packed", "llvm:O2,cpu=x86-64,codegen-only,load=vector / i32", "llvm:O2,cpu=x86-64,codegen-only,load=vector / packed-i32", "llvm:O2,cpu=x86-64,codegen-only,load=vector / fused"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 19, "index": 953, "options": ["-b", "llvm:O2,cpu=x86-64,codegen-only", "-b", "llvm:O2,cpu=x86-64-v2,codegen-only", "-b", "llvm:O2,cpu=x86-64-v3,codegen-only"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "`<i3 1, i3 1>` is the bits `001001`, so the lanes of `<3 x i2>` are 1, 2 and 0. `-debug-only=dagcombine` shows the bitcast of the `BUILD_VECTOR` folded to 1, 1 and 0: each source lane is cut into 3 / 2 = 1 result lanes. The fold assumes that one lane width divides the other, and is not specific to X86. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-lld 24.0.0git": ["right", "Given the input as bitcode, `iree-lld --lto-O0` emits code that computes 1, 2 and 0, where that of IREE 3.10 stores the wrong constant. We read that code and did not run it."]}
// difftest-run: {"args": [], "expect": [[1, -2, 0]]}
func.func @main() -> vector<3xi2> {
  %0 = arith.constant dense<1> : vector<2xi3>
  %1 = vector.bitcast %0 : vector<2xi3> to vector<3xi2>
  return %1 : vector<3xi2>
}
