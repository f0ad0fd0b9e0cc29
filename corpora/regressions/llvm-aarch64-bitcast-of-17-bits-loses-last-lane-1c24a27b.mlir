// A bitcast of a constant <17 x i1> to i17 loses lane 16, which is summed with undef lanes
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,target=aarch64", "backend": "llvm:O0,target=aarch64,cpu=generic,load=integer", "pipeline": "vector-packed", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 8710193685158}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "right", "llvm 21.1.8": "right", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "llvm:codegen-aarch64"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"lanes": 17, "lane_bits": 1}
// difftest-observed: [[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0]]
// difftest-learned-timeout: 3.3
// difftest-right: ["llvm:O0,target=aarch64 / bytes", "llvm:O0,target=aarch64 / packed", "llvm:O0,target=aarch64 / i32", "llvm:O0,target=aarch64 / packed-i32", "llvm:O0,target=aarch64 / fused", "llvm:O0,target=aarch64 / vector", "llvm:O2,target=aarch64 / vector-packed", "llvm:O0,target=aarch64,load=vector / vector-packed"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "qemu": "7.2.22", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 2028, "index": 8870, "options": ["-b", "llvm:O0,target=aarch64"]}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "The vector is widened and split, and each half becomes a bit mask by a `vecreduce_add`. `-debug-only=isel` shows the upper half as `<1, undef, ...>`, with no `and` left to keep each lane to its own bit. That is materialised as `movi v0.16b, #1`, so the sum is 0x0808 and its low bit is 0. The padding lanes must not reach the sum as `undef`. (This analysis is model-labelled.)"
// difftest-run: {"args": [], "expect": [[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]]}
func.func @main() -> vector<17xi1> {
  %0 = arith.constant dense<true> : vector<17xi1>
  return %0 : vector<17xi1>
}
