// With AVX-512 at -O0, shuffles of parts of one load hang the DAG combiner, or abort with "Node is not in map!"
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "UNREACHABLE in SelectionDAG.cpp: Node is not in map!"
// difftest-blame: "llvm:codegen"
// difftest-cause: "casts and moves on <32 x i8>"
// difftest-cell: {"label": "llvm:O0,cpu=x86-64-v4", "backend": "llvm:O0,cpu=x86-64-v4,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 906238102143}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-wrong-unchecked: ["llvm 16.0.6", "llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8"]
// difftest-builds-unchecked: []
// difftest-builds: {"llvm 16.0.6": "wrong", "llvm 19.1.7": "wrong", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "right"}
// difftest-right: ["llvm:O0,cpu=x86-64-v4,load=vector / bytes", "llvm:O0,cpu=x86-64-v4,load=vector / packed", "llvm:O0,cpu=x86-64-v4,load=vector / i32", "llvm:O0,cpu=x86-64-v4,load=vector / packed-i32", "llvm:O0,cpu=x86-64-v4,load=vector / fused", "llvm:O2,cpu=x86-64-v4,load=vector / vector", "llvm:O0,cpu=x86-64-v2,load=vector / vector", "llvm:O0,cpu=x86-64,load=vector / vector", "llvm:O0,cpu=x86-64-v4,load=integer / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 211, "index": 2687, "options": ["-b", "llvm:O0,target=arm", "-b", "llvm:O0,target=loongarch64", "-b", "llvm:O0,target=ppc64le", "-b", "llvm:O0,target=s390x", "-b", "llvm:O0,target=wasm32", "-b", "llvm:O0,cpu=x86-64-v4"]}
// difftest-upstream: "perhaps https://github.com/llvm/llvm-project/issues/211496"
// difftest-found: "2026-12-25"
// difftest-analysis: "The assertion's log shows a cycle in the DAG: a `TokenFactor` is its own operand. By the stack, it comes from `makeEquivalentMemoryOrdering`, which `visitEXTRACT_SUBVECTOR` calls as it narrows the load, while CSE merges the new `TokenFactor` with an older one. (This analysis is model-labelled.)"
// difftest-related: "https://github.com/llvm/llvm-project/issues/211496 has the same cycle, and Clang 23.1.3 did not finish its reproducer in 3 s of CPU time. So the cycle is probably still there, and only this input no longer reaches it."
// difftest-run: {"args": [[[[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]], [[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]], [0]], "expect": [[[[0], [0], [0], [0]], [[0], [0], [0], [0]]], [0]]}
func.func @main(%arg0: vector<2x4x4xi8>, %arg1: vector<1xi8>) -> (vector<2x4x1xi32>, vector<1xi8>) {
  %0 = vector.bitcast %arg0 : vector<2x4x4xi8> to vector<2x4x1xi32>
  return %0, %arg1 : vector<2x4x1xi32>, vector<1xi8>
}
