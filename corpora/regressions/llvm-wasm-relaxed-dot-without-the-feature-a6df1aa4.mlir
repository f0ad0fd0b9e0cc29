// relaxed_dot is selected for a pairwise sum of i8 products without +relaxed-simd
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "LLVM ERROR: Attempting to emit RELAXED_DOT instruction but the Feature_HasRelaxedSIMD predicate(s) are not met"
// difftest-blame: "llvm:codegen-wasm32"
// difftest-cause: "add, mul on lanes of i8"
// difftest-cell: {"label": "llvm:O2,target=wasm32", "backend": "llvm:O2,target=wasm32,cpu=generic,features=+simd128,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 876173331717}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-unchecked: ["llvm 16.0.6", "llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8", "llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "cannot tell", "llvm 19.1.7": "cannot tell", "llvm 21.1.8": "cannot tell", "llvm 22.1.8": "cannot tell", "llvm 23.1.3": "cannot tell"}
// difftest-right: ["llvm:O2,target=wasm32,cpu=generic,features=+simd128,load=vector / bytes", "llvm:O2,target=wasm32,cpu=generic,features=+simd128,load=vector / packed", "llvm:O2,target=wasm32,cpu=generic,features=+simd128,load=vector / i32", "llvm:O2,target=wasm32,cpu=generic,features=+simd128,load=vector / packed-i32", "llvm:O2,target=wasm32,cpu=generic,features=+simd128,load=vector / fused"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 204, "index": 3333, "options": ["-b", "llvm:O2,target=arm", "-b", "llvm:O2,target=i686", "-b", "llvm:O2,target=loongarch64", "-b", "llvm:O2,target=ppc64le", "-b", "llvm:O2,target=s390x", "-b", "llvm:O2,target=wasm32"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "The pattern that selects `RELAXED_DOT` for this sum lacks the `HasRelaxedSIMD` predicate, so the module does not validate on an engine that has only SIMD128. The pattern looks wrong even with the feature: the instruction's result is implementation-defined where a lane of its second operand has the top bit set, and here the lanes are any signed bytes. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-lld 24.0.0git": ["wrong", "Given the input as bitcode, `iree-lld --lto-O0` emits the same relaxed instruction, opcode `0xfd 0x112`."]}
// difftest-related: "The patterns for relaxed dot came with https://github.com/llvm/llvm-project/pull/163266."
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<16xi8>) -> vector<8xi16> {
  %0 = arith.extsi %arg0 : vector<16xi8> to vector<16xi16>
  %1 = arith.muli %0, %0 : vector<16xi16>
  %2, %3 = vector.deinterleave %1 : vector<16xi16> -> vector<8xi16>
  %4 = arith.addi %2, %3 : vector<8xi16>
  return %4 : vector<8xi16>
}
