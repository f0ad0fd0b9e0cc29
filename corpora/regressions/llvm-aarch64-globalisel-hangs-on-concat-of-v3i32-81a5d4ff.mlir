// [AArch64][GlobalISel] The legalizer never ends on a shufflevector that repeats a <3 x i32> four times
// difftest-format: 1
// difftest-status: open
// difftest-kind: "timeout"
// difftest-cell: {"label": "llvm:O0,target=aarch64", "backend": "llvm:O0,target=aarch64,cpu=generic,load=integer", "pipeline": "random", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "expand-arith", "vectorize", "lower-table", "lower-bitcast", "freeze-stores", "fold", "pack-sub-byte", "access-bytes", "expand-arith"], "junk": 8710193676974}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "wrong", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-message: "no result within 20 s"
// difftest-blame: "llvm:codegen-aarch64"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "timeout"}
// difftest-clues: {"lanes": 12, "lane_bits": 32}
// difftest-learned-timeout: 5.2
// difftest-right: ["llvm:O0,target=aarch64 / bytes", "llvm:O0,target=aarch64 / packed", "llvm:O0,target=aarch64 / i32", "llvm:O0,target=aarch64 / packed-i32", "llvm:O0,target=aarch64 / fused", "llvm:O2,target=aarch64 / random"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "qemu": "7.2.22", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 2028, "index": 686, "options": ["-b", "llvm:O0,target=aarch64"]}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "`-debug-only=legalizer` shows a cycle. The shuffle is a `G_CONCAT_VECTORS` of four `<3 x s32>`, which cannot be legalized and is put back as an artifact to retry. The `G_BUILD_VECTOR` of its operand is widened to `<4 x s32>`, which makes a new `<3 x s32>` `G_BUILD_VECTOR` for the concat. So each round makes new artifacts, and the legalizer never falls back to SelectionDAG. (This analysis is model-labelled.)"
// difftest-run: {"args": [[0, 0, 0]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<3xi32>) -> vector<12xi32> {
  %0 = vector.shuffle %arg0, %arg0 [0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2] : vector<3xi32>, vector<3xi32>
  return %0 : vector<12xi32>
}
