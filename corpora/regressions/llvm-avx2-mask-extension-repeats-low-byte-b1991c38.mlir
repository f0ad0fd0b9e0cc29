// With AVX2, zext of an i24 bitcast to <24 x i1> repeats the low byte's bits in every group of eight lanes
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "llvm:codegen"
// difftest-cause: "casts and moves on <24 x i1>"
// difftest-cell: {"label": "llvm:O0,cpu=x86-64-v3", "backend": "llvm:O0,cpu=x86-64-v3,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 47244641330}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "right", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-observed: [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]
// difftest-right: ["llvm:O0,cpu=x86-64-v3,load=integer / bytes", "llvm:O0,cpu=x86-64-v3,load=integer / packed", "llvm:O0,cpu=x86-64-v3,load=integer / i32", "llvm:O0,cpu=x86-64-v3,load=integer / packed-i32", "llvm:O0,cpu=x86-64-v3,load=integer / fused", "llvm:O0,cpu=x86-64-v3,load=integer / vector", "llvm:O2,cpu=x86-64-v3,load=integer / vector-packed", "llvm:O0,cpu=x86-64-v2,load=integer / vector-packed", "llvm:O0,cpu=x86-64,load=integer / vector-packed", "llvm:O0,cpu=x86-64-v3,load=vector / vector-packed"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 11, "index": 1074, "options": ["-b", "llvm:cpu=x86-64-v3"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "`combineToExtendBoolVectorInReg` splats the `i24` as `v8i24`, bitcasts that to `v24i8`, and picks bytes 0, 9 and 18, as the `vpshufb` shows. Each copy has three bytes, so all three are the low byte of a copy. The indices, which step by 8 + 1, are right only if the scalar's size divides 8 bytes. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-lld 24.0.0git": ["wrong", "Given the input as bitcode, `iree-lld --lto-O0` emits the same `vpshufb` indices."]}
// difftest-related: "The same function also goes wrong on lengths that are not multiples of 8, such as `<9 x i1>`, for another reason. That fault is older: with AVX2, LLVM 19.1.7 is wrong on 9, 10, 12 and 17 lanes but right on 24, 40, 48 and 56, and 22.1.8 is wrong on all of them. Without AVX2, 22.1.8 is right on the multiples of 8. Leaving alone every length that is not a power of two should avoid both."
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0]]}
func.func @main(%arg0: vector<24xi1>) -> vector<24xi8> {
  %0 = arith.extui %arg0 : vector<24xi1> to vector<24xi8>
  return %0 : vector<24xi8>
}
