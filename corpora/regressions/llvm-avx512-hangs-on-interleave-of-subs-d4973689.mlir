// With AVX-512, instruction selection never ends on an interleave of two <18 x i8> subtractions
// difftest-format: 1
// difftest-status: open
// difftest-kind: "timeout"
// difftest-message: "no result within 20 s"
// difftest-blame: "llvm:codegen"
// difftest-cause: "sub on lanes of i8"
// difftest-cell: {"label": "llvm:O0,cpu=x86-64-v4", "backend": "llvm:O0,cpu=x86-64-v4,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 906238104205}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "right", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-right: ["llvm:O0,cpu=x86-64-v4,load=vector / bytes", "llvm:O0,cpu=x86-64-v4,load=vector / packed", "llvm:O0,cpu=x86-64-v4,load=vector / i32", "llvm:O0,cpu=x86-64-v4,load=vector / packed-i32", "llvm:O0,cpu=x86-64-v4,load=vector / fused", "llvm:O2,cpu=x86-64-v4,load=vector / vector", "llvm:O0,cpu=x86-64-v3,load=vector / vector", "llvm:O0,cpu=x86-64-v2,load=vector / vector", "llvm:O0,cpu=x86-64,load=vector / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 211, "index": 4749, "options": ["-b", "llvm:O0,target=arm", "-b", "llvm:O0,target=loongarch64", "-b", "llvm:O0,target=ppc64le", "-b", "llvm:O0,target=s390x", "-b", "llvm:O0,target=wasm32", "-b", "llvm:O0,cpu=x86-64-v4"]}
// difftest-upstream: "probably https://github.com/llvm/llvm-project/issues/224266"
// difftest-found: "2026-12-25"
// difftest-indirect: {"iree-lld 24.0.0git": ["right", "Given the input as bitcode, `iree-lld --lto-O0` compiles it, where that of IREE 3.10 hangs."]}
// difftest-fix: "https://github.com/llvm/llvm-project/pull/224265"
// difftest-analysis: "`-debug-only=legalizedag` shows a cycle: the same few `v64i8` and `v32i16` shuffles are lowered to one another again and again. That fits the cycle in `lowerShuffleAsLanePermuteAndPermute` that the fix describes. We did not bisect. (This analysis is model-labelled.)"
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]], "expect": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]]}
func.func @main(%arg0: vector<18xi8>, %arg1: vector<18xi8>) -> vector<36xi8> {
  %0 = arith.constant dense<1> : vector<18xi8>
  %1 = arith.subi %arg0, %0 : vector<18xi8>
  %2 = arith.subi %arg1, %0 : vector<18xi8>
  %3 = vector.shuffle %1, %2 [0, 18, 1, 19, 2, 20, 3, 21, 4, 22, 5, 23, 6, 24, 7, 25, 8, 26, 9, 27, 10, 28, 11, 29, 12, 30, 13, 31, 14, 32, 15, 33, 16, 34, 17, 35] : vector<18xi8>, vector<18xi8>
  return %3 : vector<36xi8>
}
