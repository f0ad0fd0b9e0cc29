// foldBitcastShuffle miscompiles a bitcast of a shuffle from i2 lanes to i3 lanes
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "lower-control", "lower-linalg", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 4294967812}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-wrong-unchecked: ["llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8"]
// difftest-builds-unchecked: []
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "wrong", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "right"}
// difftest-message: "VectorCombine::foldBitcastShuffle: Assertion `DestEltSize % SrcEltSize == 0 && \"Unexpected shuffle mask\"' failed"
// difftest-blame: "llvm:vector-combine"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "diagnostic": {"form": "assertion", "text": "Assertion `\"Unexpected shuffle mask\"' failed", "function": "VectorCombine::foldBitcastShuffle"}}
// difftest-clues: {"folder": "llvm:constant-folder"}
// difftest-learned-timeout: 3.9
// difftest-right: ["llvm:O2,cpu=x86-64-v3,load=integer / bytes", "llvm:O2,cpu=x86-64-v3,load=integer / packed", "llvm:O2,cpu=x86-64-v3,load=integer / i32", "llvm:O2,cpu=x86-64-v3,load=integer / packed-i32", "llvm:O2,cpu=x86-64-v3,load=integer / fused", "llvm:O2,cpu=x86-64-v3,load=integer / vector", "llvm:O0,cpu=x86-64-v3,load=integer / vector-packed", "llvm:O2,cpu=x86-64-v3,load=vector / vector-packed"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-25"
// difftest-origin: {"seed": 1, "index": 516, "options": ["-b", "llvm:cpu=x86-64-v3"]}
// difftest-upstream: "no report found"
// difftest-analysis: "`foldBitcastShuffle` moves the bitcast before the shuffle and scales the mask by `DestEltSize / SrcEltSize`. It only asserts that this divides, and 3 / 2 does not, so a release build goes on with a scale of 1 and makes a mask with `poison` lanes. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[-1, 1, -2], [-2, -1, 0]]], "expect": [[[-1, -4], [-2, 1]]]}
func.func @main(%arg0: vector<2x3xi2>) -> vector<2x2xi3> {
  %0 = vector.bitcast %arg0 : vector<2x3xi2> to vector<2x2xi3>
  return %0 : vector<2x2xi3>
}
