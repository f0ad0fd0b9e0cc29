// The legalizer never ends on a bitcast of <8 x i8> to <16 x i4> at -O0
// difftest-format: 1
// difftest-status: open
// difftest-kind: "timeout"
// difftest-message: "no result within 20 s"
// difftest-blame: "llvm:codegen-aarch64"
// difftest-cause: "casts and moves on lanes of i4"
// difftest-cell: {"label": "llvm:O0,target=aarch64", "backend": "llvm:O0,target=aarch64,cpu=generic,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 55834575256}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "wrong", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "right"}
// difftest-right: ["llvm:O0,target=aarch64,cpu=generic,load=integer / bytes", "llvm:O0,target=aarch64,cpu=generic,load=integer / packed", "llvm:O0,target=aarch64,cpu=generic,load=integer / i32", "llvm:O0,target=aarch64,cpu=generic,load=integer / packed-i32", "llvm:O0,target=aarch64,cpu=generic,load=integer / fused", "llvm:O0,target=aarch64,cpu=generic,load=integer / vector-packed", "llvm:O2,target=aarch64,cpu=generic,load=integer / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "qemu": "7.2.22", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 13, "index": 408, "options": ["-b", "llvm:target=aarch64"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/189911"
// difftest-found: "2026-12-25"
// difftest-analysis: "`-debug-only=legalizer` shows a cycle. The `G_BITCAST` is lowered to a `G_CONCAT_VECTORS` of `<2 x s4>` pieces, and that is legalized by bitcasting the pieces to `s8` and the whole back, which gives the first `G_BITCAST` again. (This analysis is model-labelled.)"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/189911"
// difftest-related: "https://github.com/llvm/llvm-project/pull/192747 fixed another such cycle on 4-bit lanes before the same release, and we did not try the two changes apart."
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<8xi8>) -> vector<16xi4> {
  %0 = vector.bitcast %arg0 : vector<8xi8> to vector<16xi4>
  return %0 : vector<16xi4>
}
