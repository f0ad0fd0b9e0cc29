// [X86][GlobalISel] ctlz of <2 x i8> hangs the legalizer, or asserts "legality mutation invalid for match"
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64,isel=global,codegen-only,load=vector", "backend": "llvm:O2,cpu=x86-64,isel=global,codegen-only,load=vector", "pipeline": "vector", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 4294967311}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-wrong-unchecked: ["llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8", "llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "wrong", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-message: "llvm::LegalizeRuleSet::apply: Assertion `mutationIsSane(Rule, Query, Mutation) && \"legality mutation invalid for match\"' failed"
// difftest-blame: "llvm:codegen-globalisel"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "diagnostic": {"form": "assertion", "text": "Assertion `\"legality mutation invalid for match\"' failed", "function": "llvm::LegalizeRuleSet::apply"}}
// difftest-learned-timeout: 2.1
// difftest-right: ["llvm:O2,cpu=x86-64,isel=global,codegen-only,load=vector / bytes", "llvm:O2,cpu=x86-64,isel=global,codegen-only,load=vector / packed", "llvm:O2,cpu=x86-64,isel=global,codegen-only,load=vector / i32", "llvm:O2,cpu=x86-64,isel=global,codegen-only,load=vector / packed-i32", "llvm:O2,cpu=x86-64,isel=global,codegen-only,load=vector / fused", "llvm:O2,cpu=x86-64,isel=global,codegen-only,load=integer / vector", "llvm:O2,cpu=x86-64,codegen-only,load=vector / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "probably https://github.com/llvm/llvm-project/issues/220802"
// difftest-analysis: "X86's rules for `G_CTLZ` are written for scalars, and end in `scalarSameSizeAs(0, 1)`, which also matches a vector. A release build then calls `narrowScalar` again and again, where it should give up and fall back to SelectionDAG. `G_CTPOP`, which issue #220802 is about, has the same rules. (This analysis is model-labelled.)"
// difftest-run: {"args": [[127, -128]], "expect": [[1, 0]]}
func.func @main(%arg0: vector<2xi8>) -> vector<2xi8> {
  %0 = math.ctlz %arg0 : vector<2xi8>
  return %0 : vector<2xi8>
}
