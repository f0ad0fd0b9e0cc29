// Narrow-type emulation makes an invalid vector.bitcast for a vector.store that starts on a byte boundary and ends inside a byte
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "'vector.bitcast' op source/result bitwidth of the minor 1-D vectors must be equal"
// difftest-blame: "mlir:test-emulate-narrow-int"
// difftest-cell: {"label": "mlir:narrow-emulation", "backend": "mlir:narrow-emulation,offset=2", "pipeline": "source", "passes": [], "junk": 51539607554}
// difftest-builds: {"mlir-opt 22.1.8": "wrong"}
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 12, "index": 2, "options": ["-b", "mlir:narrow-emulation"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "Offset 2 of `i4` is the start of a byte, and `ConvertVectorStore` then takes its path for aligned stores, which bitcasts the value to 1 / 2 = 0 bytes. That path also needs the length to be a whole number of bytes; this store needs the read-modify-write. The pass is the test driver of `populateVectorNarrowTypeEmulationPatterns`. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["cannot tell", "`iree-opt --iree-codegen-emulate-narrow-type` takes every store to be aligned, and refuses this one."]}
// difftest-related: "https://github.com/llvm/llvm-project/pull/189235 has since changed how `ConvertVectorStore` decides that a store is aligned. Its description does not cover this case."
// difftest-run: {"args": [[0]], "expect": [[0]]}
func.func @main(%arg0: vector<1xi4>) -> vector<1xi4> {
  return %arg0 : vector<1xi4>
}
