// AArch64's store combine builds a bitcast between different sizes for a store of <3 x i64> truncated to <3 x i8>
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "llvm::SelectionDAG::getNode: Assertion `VT.getSizeInBits() == N1.getValueSizeInBits() && \"Cannot BITCAST between types of different sizes!\"' failed"
// difftest-blame: "llvm:codegen-aarch64"
// difftest-cause: "casts and moves on <3 x i8>"
// difftest-root: "performSTORECombine trips an assertion in SelectionDAG::getNode"
// difftest-cell: {"label": "llvm:O0,target=aarch64", "backend": "llvm:O0,target=aarch64,cpu=generic,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 55834575202}
// difftest-right: ["llvm:O0,target=aarch64,cpu=generic,load=integer / bytes", "llvm:O0,target=aarch64,cpu=generic,load=integer / packed", "llvm:O0,target=aarch64,cpu=generic,load=integer / i32", "llvm:O0,target=aarch64,cpu=generic,load=integer / packed-i32", "llvm:O0,target=aarch64,cpu=generic,load=integer / fused", "llvm:O0,target=aarch64,cpu=generic,load=vector / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "qemu": "7.2.22", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 13, "index": 354, "options": ["-b", "llvm:target=aarch64"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/202039"
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[0, 0, 0]], "expect": [[0, 0, 0]]}
func.func @main(%arg0: vector<3xi64>) -> vector<3xi8> {
  %0 = arith.trunci %arg0 : vector<3xi64> to vector<3xi8>
  return %0 : vector<3xi8>
}
