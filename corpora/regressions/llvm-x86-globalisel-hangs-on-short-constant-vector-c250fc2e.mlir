// [X86][GlobalISel] The legalizer never ends on a store of a constant <4 x i8>
// difftest-format: 1
// difftest-status: open
// difftest-kind: "timeout"
// difftest-cell: {"label": "llvm:explore", "backend": "llvm:O2,cpu=x86-64-v2,isel=global,codegen-only,load=vector", "pipeline": "vector", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 8589936559}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "wrong", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-message: "no result within 4 s"
// difftest-blame: "llvm:codegen-globalisel"
// difftest-timeout: 4.0
// difftest-symptom: {"kind": "timeout"}
// difftest-clues: {"lanes": 4, "lane_bits": 8}
// difftest-learned-timeout: 2.5
// difftest-right: ["llvm:O2,cpu=x86-64-v2,isel=global,codegen-only,load=vector / bytes", "llvm:O2,cpu=x86-64-v2,isel=global,codegen-only,load=vector / packed", "llvm:O2,cpu=x86-64-v2,isel=global,codegen-only,load=vector / i32", "llvm:O2,cpu=x86-64-v2,isel=global,codegen-only,load=vector / packed-i32", "llvm:O2,cpu=x86-64-v2,isel=global,codegen-only,load=vector / fused", "llvm:O2,cpu=x86-64-v2,isel=global,codegen-only,load=integer / vector", "llvm:O2,cpu=x86-64-v2,codegen-only,load=vector / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 2, "index": 1967, "options": ["-b", "llvm:explore"]}
// difftest-upstream: "no report found"
// difftest-analysis: "`-debug-only=legalizer` shows a cycle. The store of `<4 x s8>` is legal, but the `G_BUILD_VECTOR` that feeds it is widened to 16 lanes, and taking the low four back out gives the first `G_BUILD_VECTOR` again. It should widen the store too, or give up and fall back to SelectionDAG. (This analysis is model-labelled.)"
// difftest-run: {"args": [], "expect": [[0, 0, 0, 0]]}
func.func @main() -> vector<4xi8> {
  %0 = arith.constant dense<0> : vector<4xi8>
  return %0 : vector<4xi8>
}
