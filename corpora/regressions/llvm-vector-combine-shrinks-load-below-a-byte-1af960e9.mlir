// A load of <8 x i1> is shrunk to a load of <1 x i1>, and the other seven bits reach the result
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "llvm:vector-combine"
// difftest-root: "llvm:vector-combine makes a load of a type that is not whole bytes"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=vector", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 47244640489}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "right", "llvm 21.1.8": "right", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-observed: [[-30]]
// difftest-right: ["llvm:O2,cpu=x86-64-v3,load=vector / bytes", "llvm:O2,cpu=x86-64-v3,load=vector / packed", "llvm:O2,cpu=x86-64-v3,load=vector / i32", "llvm:O2,cpu=x86-64-v3,load=vector / packed-i32", "llvm:O2,cpu=x86-64-v3,load=vector / fused", "llvm:O2,cpu=x86-64-v3,load=vector / vector", "llvm:O0,cpu=x86-64-v3,load=vector / vector-packed", "llvm:O2,cpu=x86-64-v3,load=integer / vector-packed"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 11, "index": 233, "options": ["-b", "llvm:cpu=x86-64-v3"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "The fold that shrinks a load to the lanes that its shuffles use does not check that the new type is a whole number of bytes. It should leave vectors of sub-byte elements alone. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-lld 24.0.0git": ["wrong", "Given the input as bitcode, `iree-lld --lto-O0` with `--lto-newpm-passes=vector-combine` makes the same load of `<1 x i1>`."]}
// difftest-run: {"args": [[0]], "expect": [[0]]}
func.func @main(%arg0: vector<1xi1>) -> vector<1xi8> {
  %0 = arith.extui %arg0 : vector<1xi1> to vector<1xi8>
  return %0 : vector<1xi8>
}
