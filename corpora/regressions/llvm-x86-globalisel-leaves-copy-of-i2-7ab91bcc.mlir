// [X86][GlobalISel] RegBankSelect reaches "Unsupported register size" on the carry of an add of i2
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64,isel=global,codegen-only,load=vector", "backend": "llvm:O2,cpu=x86-64,isel=global,codegen-only,load=vector", "pipeline": "vector", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 8589934621}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-unchecked: ["llvm 16.0.6", "llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8", "llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "cannot tell", "llvm 19.1.7": "cannot tell", "llvm 21.1.8": "cannot tell", "llvm 22.1.8": "cannot tell", "llvm 23.1.3": "cannot tell"}
// difftest-message: "UNREACHABLE in X86RegisterBankInfo.cpp: Unsupported register size."
// difftest-blame: "llvm:codegen-globalisel"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "diagnostic": {"form": "fatal", "text": "UNREACHABLE in XNRegisterBankInfo.cpp: Unsupported register size."}}
// difftest-learned-timeout: 2.3
// difftest-right: ["llvm:O2,cpu=x86-64,isel=global,codegen-only,load=vector / i32", "llvm:O2,cpu=x86-64,isel=global,codegen-only,load=vector / packed-i32", "llvm:O0,cpu=x86-64,isel=global,codegen-only,load=vector / vector", "llvm:O2,cpu=x86-64,codegen-only,load=vector / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "perhaps https://github.com/llvm/llvm-project/issues/172298"
// difftest-analysis: "The add and the compare become a `G_UADDO` whose sum is not used. `-stop-after=legalizer` shows that widening it leaves a dead `G_TRUNC` to `s2` and a `COPY` of that. `getPartialMappingIdx` has no bank for 2 bits, and ends in `llvm_unreachable`, so there is no falling back to SelectionDAG. Only a build with assertions shows it. Issue #172298 reaches the same message from another input. (This analysis is model-labelled.)"
// difftest-run: {"args": [-1, -2], "expect": [1]}
func.func @main(%arg0: i2, %arg1: i2) -> i1 {
  %0, %1 = arith.addui_extended %arg0, %arg1 : i2, i1
  return %1 : i1
}
