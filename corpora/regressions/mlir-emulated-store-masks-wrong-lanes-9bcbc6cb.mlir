// Narrow-type emulation of an unaligned vector.store builds the wrong mask, and drops elements
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "mlir:test-emulate-narrow-int"
// difftest-cause: "a copy that ends inside a byte"
// difftest-cell: {"label": "mlir:narrow-emulation", "backend": "mlir:narrow-emulation,offset=1", "pipeline": "source", "passes": [], "junk": 51539607561}
// difftest-builds: {"mlir-opt 22.1.8": "wrong"}
// difftest-observed: [[0, 1, 0, 0, 1, 0, 1]]
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 12, "index": 9, "options": ["-b", "mlir:narrow-emulation"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "The `arith.select` mask should be true for lanes 1 to 7, and is true for lane 1 alone. For the leading byte, `ConvertVectorStore` fills `*foldedNumFrontPadElems` lanes of `frontMaskValues`, which is the offset, where it should fill `frontSubWidthStoreElem`. The pass is the test driver of `populateVectorNarrowTypeEmulationPatterns`. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["cannot tell", "`iree-opt --iree-codegen-emulate-narrow-type` takes every store to be aligned, and refuses this one."]}
// difftest-related: "https://github.com/llvm/llvm-project/pull/189235 has since changed how `ConvertVectorStore` decides that a store is aligned. Its description does not cover this case."
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0]], "expect": [[0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<7xi1>) -> vector<7xi1> {
  return %arg0 : vector<7xi1>
}
