// A constant bitcast of <2 x i3> to <3 x i2> is folded to a value of type <2 x i2>
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "llvm::Value::doRAUW: Assertion `New->getType() == getType() && \"replaceAllUses of value with new value of different type!\"' failed"
// difftest-blame: "llvm:early-cse"
// difftest-root: "LLVM's constant folder, on a bitcast between lanes that do not divide evenly"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 4294970464}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-wrong-unchecked: ["llvm 16.0.6", "llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8"]
// difftest-builds-unchecked: []
// difftest-builds: {"llvm 16.0.6": "wrong", "llvm 19.1.7": "wrong", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "right"}
// difftest-right: ["llvm:O2,cpu=x86-64-v3,load=integer / bytes", "llvm:O2,cpu=x86-64-v3,load=integer / packed", "llvm:O2,cpu=x86-64-v3,load=integer / i32", "llvm:O2,cpu=x86-64-v3,load=integer / packed-i32", "llvm:O2,cpu=x86-64-v3,load=integer / fused"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 3168, "options": ["-b", "llvm:cpu=x86-64-v3"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/179640"
// difftest-found: "2026-12-25"
// difftest-analysis: "`FoldBitCast` splits each source lane into `NumDstElt / NumSrcElt` result lanes, and so assumes that one count divides the other. Here 3 / 2 is 1, so it makes two lanes where there should be three. EarlyCSE is only the first pass to use the result. (This analysis is model-labelled.)"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/179640"
// difftest-related: "Pick https://github.com/llvm/llvm-project/pull/202282 with it, which mends that change for `undef` lanes on big-endian targets."
// difftest-run: {"args": [], "expect": [[1, -2, 0]]}
func.func @main() -> vector<3xi2> {
  %0 = arith.constant dense<1> : vector<2xi3>
  %1 = vector.bitcast %0 : vector<2xi3> to vector<3xi2>
  return %1 : vector<3xi2>
}
