// ctlz of <2 x i1> hangs the legalizer at -O0, or asserts "legality mutation invalid for match"
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "llvm::LegalizeRuleSet::apply: Assertion `mutationIsSane(Rule, Query, Mutation) && \"legality mutation invalid for match\"' failed"
// difftest-blame: "llvm:codegen-aarch64"
// difftest-cause: "ctlz on lanes of i1"
// difftest-cell: {"label": "llvm:O0,target=aarch64", "backend": "llvm:O0,target=aarch64,cpu=generic,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 55834574867}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-wrong-unchecked: ["llvm 21.1.8", "llvm 22.1.8"]
// difftest-builds-unchecked: []
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "right", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "right"}
// difftest-right: ["llvm:O0,target=aarch64,cpu=generic,load=vector / bytes", "llvm:O0,target=aarch64,cpu=generic,load=vector / packed", "llvm:O0,target=aarch64,cpu=generic,load=vector / i32", "llvm:O0,target=aarch64,cpu=generic,load=vector / packed-i32", "llvm:O0,target=aarch64,cpu=generic,load=vector / fused", "llvm:O2,target=aarch64,cpu=generic,load=vector / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "qemu": "7.2.22", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 13, "index": 19, "options": ["-b", "llvm:target=aarch64"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/185411"
// difftest-found: "2026-12-25"
// difftest-analysis: "The assertion says that AArch64's rule for `G_CTLZ` answers `<2 x s1>` with a type change that does not fit its action. Without the check, the legalizer applies that step again and again. (This analysis is model-labelled.)"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/189371"
// difftest-run: {"args": [[0, 0]], "expect": [[1, 1]]}
func.func @main(%arg0: vector<2xi1>) -> vector<2xi1> {
  %0 = math.ctlz %arg0 : vector<2xi1>
  return %0 : vector<2xi1>
}
