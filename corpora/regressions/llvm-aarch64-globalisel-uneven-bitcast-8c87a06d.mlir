// lowerBitcast asserts "invalid number of vector elements" on a bitcast of <3 x i2> to <2 x i3>
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "llvm::LLT::vector: Assertion `!EC.isScalar() && \"invalid number of vector elements\"' failed"
// difftest-blame: "llvm:codegen-aarch64"
// difftest-cause: "casts and moves on <3 x i2>"
// difftest-root: "LegalizerHelper::lowerBitcast trips an assertion in LLT::vector"
// difftest-cell: {"label": "llvm:O0,target=aarch64", "backend": "llvm:O0,target=aarch64,cpu=generic,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 55834575018}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-unchecked: ["llvm 16.0.6", "llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8", "llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "cannot tell", "llvm 19.1.7": "cannot tell", "llvm 21.1.8": "cannot tell", "llvm 22.1.8": "cannot tell", "llvm 23.1.3": "cannot tell"}
// difftest-right: ["llvm:O0,target=aarch64,cpu=generic,load=integer / bytes", "llvm:O0,target=aarch64,cpu=generic,load=integer / packed", "llvm:O0,target=aarch64,cpu=generic,load=integer / i32", "llvm:O0,target=aarch64,cpu=generic,load=integer / packed-i32", "llvm:O0,target=aarch64,cpu=generic,load=integer / fused", "llvm:O2,target=aarch64,cpu=generic,load=integer / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "qemu": "7.2.22", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 13, "index": 170, "options": ["-b", "llvm:target=aarch64"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/199333"
// difftest-found: "2026-12-25"
// difftest-analysis: "`LegalizerHelper::lowerBitcast` groups the source's lanes by `NumSrcElt / NumDstElt`, and so assumes that one count divides the other. Here 3 / 2 is 1, and it asks `LLT` for a vector of one element. It should return `UnableToLegalize` for such counts. (This analysis is model-labelled.)"
// difftest-related: "That issue already has a reproducer of this kind, with `<3 x i16>`, and https://github.com/llvm/llvm-project/pull/215154 proposes a fix. The input here differs only in having lanes narrower than a byte."
// difftest-run: {"args": [[0, 0, 0]], "expect": [[0, 0]]}
func.func @main(%arg0: vector<3xi2>) -> vector<2xi3> {
  %0 = vector.bitcast %arg0 : vector<3xi2> to vector<2xi3>
  return %0 : vector<2xi3>
}
