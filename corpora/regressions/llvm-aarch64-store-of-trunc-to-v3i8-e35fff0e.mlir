// A store of <3 x i64> truncated to <3 x i8> writes the wrong bytes
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O0,target=aarch64", "backend": "llvm:O0,target=aarch64,cpu=generic,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "lower-control", "lower-linalg", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 55834575202}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-wrong-unchecked: ["llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8"]
// difftest-builds-unchecked: []
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "wrong", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "right"}
// difftest-message: "llvm::SelectionDAG::getNode: Assertion `VT.getSizeInBits() == N1.getValueSizeInBits() && \"Cannot BITCAST between types of different sizes!\"' failed"
// difftest-blame: "llvm:codegen-aarch64"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "diagnostic": {"form": "misuse", "text": "Assertion `\"Cannot BITCAST between types of different sizes!\"' failed", "function": "llvm::SelectionDAG::getNode"}}
// difftest-clues: {"caller": "performSTORECombine"}
// difftest-learned-timeout: 6.0
// difftest-right: ["llvm:O0,target=aarch64,cpu=generic,load=integer / bytes", "llvm:O0,target=aarch64,cpu=generic,load=integer / packed", "llvm:O0,target=aarch64,cpu=generic,load=integer / i32", "llvm:O0,target=aarch64,cpu=generic,load=integer / packed-i32", "llvm:O0,target=aarch64,cpu=generic,load=integer / fused", "llvm:O0,target=aarch64,cpu=generic,load=vector / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "qemu": "7.2.22", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-25"
// difftest-origin: {"seed": 13, "index": 354, "options": ["-b", "llvm:target=aarch64"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/202039"
// difftest-analysis: "The store combine for `<3 x i8>` widens the source to four lanes and bitcasts that to a vector of bytes of at most 128 bits. With i64 lanes the widened source has 256 bits, so the bitcast changes the size, and the bytes are then picked from the wrong lanes. (This analysis is model-labelled.)"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/202039"
// difftest-run: {"args": [[-2630426815794579984, 619544512228201759, -4986976791428082823]], "expect": [[-16, 31, 121]]}
func.func @main(%arg0: vector<3xi64>) -> vector<3xi8> {
  %0 = arith.trunci %arg0 : vector<3xi64> to vector<3xi8>
  return %0 : vector<3xi8>
}
