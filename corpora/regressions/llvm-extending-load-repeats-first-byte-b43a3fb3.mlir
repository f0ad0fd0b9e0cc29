// [SelectionDAG] zext of a loaded <24 x i3> gives every lane the value of lane 0
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "llvm:codegen"
// difftest-cause: "casts and moves on <24 x i3>"
// difftest-cell: {"label": "llvm:O0,cpu=x86-64-v3", "backend": "llvm:O0,cpu=x86-64-v3,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 4294975541}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "wrong", "llvm 19.1.7": "wrong", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-observed: [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]
// difftest-right: ["llvm:O0,cpu=x86-64-v3,load=vector / bytes", "llvm:O0,cpu=x86-64-v3,load=vector / packed", "llvm:O0,cpu=x86-64-v3,load=vector / i32", "llvm:O0,cpu=x86-64-v3,load=vector / packed-i32", "llvm:O0,cpu=x86-64-v3,load=vector / fused"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 8245, "options": ["-b", "llvm:cpu=x86-64-v3"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "The combiner folds the bitcast into the load, which gives a load of `v24i3`. Type legalization then widens the extension of that load by loading each lane on its own, and all 24 of them are the same `load<anyext from i3>` at offset 0: the step between lanes, 3 / 8 bytes, rounds to 0. That code is not specific to X86. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-lld 24.0.0git": ["wrong", "Given the input as bitcode, `iree-lld --lto-O0` emits the same instructions as `llc` 22.1.8."]}
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0, 1]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0]]}
func.func @main(%arg0: vector<9xi8>) -> vector<24xi3> {
  %0 = vector.bitcast %arg0 : vector<9xi8> to vector<24xi3>
  return %0 : vector<24xi3>
}
