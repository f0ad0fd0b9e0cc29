// scaleShuffleMaskElts asserts "Unexpected scaling factor" on a splat of a bitcast of <2 x i3> to <3 x i2>
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "llvm::scaleShuffleMaskElts: Assertion `((NumSrcElts % NumDstElts) == 0 || (NumDstElts % NumSrcElts) == 0) && \"Unexpected scaling factor\"' failed"
// difftest-blame: "llvm:instcombine"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 4294973883}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-unchecked: ["llvm 16.0.6", "llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8", "llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "cannot tell", "llvm 19.1.7": "cannot tell", "llvm 21.1.8": "cannot tell", "llvm 22.1.8": "cannot tell", "llvm 23.1.3": "cannot tell"}
// difftest-right: ["llvm:O2,cpu=x86-64-v3,load=vector / bytes", "llvm:O2,cpu=x86-64-v3,load=vector / packed", "llvm:O2,cpu=x86-64-v3,load=vector / i32", "llvm:O2,cpu=x86-64-v3,load=vector / packed-i32", "llvm:O2,cpu=x86-64-v3,load=vector / fused", "llvm:O0,cpu=x86-64-v3,load=vector / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 6587, "options": ["-b", "llvm:cpu=x86-64-v3"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "`visitShuffleVectorInst` tries to move the shuffle before the bitcast, and calls `scaleShuffleMaskElts` to turn a mask of 3 lanes into one of 2. That function asserts that one count divides the other, and the caller does not check it. (This analysis is model-labelled.)"
// difftest-run: {"args": [[0, 0]], "expect": [[0, 0, 0]]}
func.func @main(%arg0: vector<2xi3>) -> vector<3xi2> {
  %0 = vector.bitcast %arg0 : vector<2xi3> to vector<3xi2>
  %1 = vector.shuffle %0, %0 [0, 0, 0] : vector<3xi2>, vector<3xi2>
  return %1 : vector<3xi2>
}
