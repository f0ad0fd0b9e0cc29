// foldShuffleOfSelects asserts in cast<FixedVectorType> on a shuffle of selects that has one lane
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64,passes=vector-combine,load=integer", "backend": "llvm:O2,cpu=x86-64,load=integer,passes=vector-combine", "pipeline": "vector-packed", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 8589934802}
// difftest-builds-unchecked: ["llvm 16.0.6", "llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8"]
// difftest-builds: {"llvm 16.0.6": "cannot tell", "llvm 19.1.7": "cannot tell", "llvm 21.1.8": "cannot tell", "llvm 22.1.8": "cannot tell"}
// difftest-message: "llvm::cast: Assertion `isa<To>(Val) && \"cast<Ty>() argument of incompatible type!\"' failed"
// difftest-blame: "llvm:vector-combine"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "diagnostic": {"form": "misuse", "text": "Assertion `\"cast<Ty>() argument of incompatible type!\"' failed", "function": "llvm::cast"}}
// difftest-clues: {"folder": "llvm:constant-folder", "caller": "VectorCombine::foldShuffleOfSelects"}
// difftest-learned-timeout: 2.2
// difftest-right: ["llvm:O2,cpu=x86-64,load=integer,passes=vector-combine / bytes", "llvm:O2,cpu=x86-64,load=integer,passes=vector-combine / packed", "llvm:O2,cpu=x86-64,load=integer,passes=vector-combine / i32", "llvm:O2,cpu=x86-64,load=integer,passes=vector-combine / packed-i32", "llvm:O2,cpu=x86-64,load=integer,passes=vector-combine / fused", "llvm:O2,cpu=x86-64,load=integer,passes=vector-combine,codegen-only / vector-packed"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/183625"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/185713"
// difftest-analysis: "The fold gets the type of the new condition from `toVectorTy`, which gives a scalar type for one lane, and casts that to `FixedVectorType`. (This analysis is model-labelled.)"
// difftest-run: {"args": [1, 8, -1], "expect": [8]}
func.func @main(%arg0: vector<i1>, %arg1: vector<i8>, %arg2: vector<i8>) -> vector<i8> {
  %0 = arith.select %arg0, %arg1, %arg2 : vector<i1>, vector<i8>
  %1 = vector.bitcast %0 : vector<i8> to vector<i8>
  return %1 : vector<i8>
}
