// vector.reduce.mul of a sext of i1 lanes gives 1 for -1 when the number of lanes is odd
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "llvm:instcombine"
// difftest-cause: "a rewrite of vector.reduce.mul"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64", "backend": "llvm:O2,cpu=x86-64,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 1292785156336}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "wrong", "llvm 19.1.7": "wrong", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "right"}
// difftest-observed: [1]
// difftest-right: ["llvm:O2,cpu=x86-64 / bytes", "llvm:O2,cpu=x86-64 / packed", "llvm:O2,cpu=x86-64 / i32", "llvm:O2,cpu=x86-64 / packed-i32", "llvm:O2,cpu=x86-64 / fused", "llvm:O0,cpu=x86-64 / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/199401"
// difftest-found: "2026-12-25"
// difftest-origin: {"seed": 301, "index": 240, "options": []}
// difftest-analysis: "InstCombine rewrites the product of extended i1 lanes as a `zext` of their conjunction, for `sext` as well as for `zext`. An odd number of lanes of -1 has the product -1, so for `sext` that holds only if the number is even. (This analysis is model-labelled.)"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/199401"
// difftest-run: {"args": [[1]], "expect": [-1]}
func.func @main(%arg0: vector<1xi1>) -> i16 {
  %0 = arith.extsi %arg0 : vector<1xi1> to vector<1xi16>
  %1 = vector.reduction <mul>, %0 : vector<1xi16> into i16
  return %1 : i16
}
