// [X86][GlobalISel] A store of i24 writes four bytes
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64,isel=global,load=integer", "backend": "llvm:O2,cpu=x86-64,isel=global,load=integer", "pipeline": "vector", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 4294967320}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "right", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-message: "a write outside output 0"
// difftest-blame: "llvm:codegen-globalisel"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-learned-timeout: 2.6
// difftest-right: ["llvm:O2,cpu=x86-64,isel=global,load=integer / bytes", "llvm:O2,cpu=x86-64,isel=global,load=integer / packed", "llvm:O2,cpu=x86-64,isel=global,load=integer / i32", "llvm:O2,cpu=x86-64,isel=global,load=integer / packed-i32", "llvm:O2,cpu=x86-64,isel=global,load=integer / fused", "llvm:O0,cpu=x86-64,isel=global,load=integer / vector", "llvm:O2,cpu=x86-64,isel=global,load=vector / vector", "llvm:O2,cpu=x86-64,load=integer / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "The legalizer widens the stored value to `s32`, which leaves a truncating store. `X86LegalizerInfo::legalizeNarrowingStore` then gives the memory operand the value's type, so the store becomes a `movl` and overwrites the next byte. That is right only where both types take the same bytes, as `s1` and `s8` do. GlobalISel is not X86's default, but it falls back to SelectionDAG on what it lacks, and here it does not. (This analysis is model-labelled.)"
// difftest-run: {"args": [], "expect": [[0, 0, 0]]}
func.func @main() -> vector<3xi8> {
  %0 = arith.constant dense<0> : vector<3xi8>
  return %0 : vector<3xi8>
}
