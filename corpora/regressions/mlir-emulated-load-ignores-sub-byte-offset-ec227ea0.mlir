// Narrow-type emulation of vector.load drops an offset inside a byte if the vector fills whole bytes
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "mlir:test-emulate-narrow-int"
// difftest-cause: "a copy that ends with a byte"
// difftest-cell: {"label": "mlir:narrow-emulation", "backend": "mlir:narrow-emulation,offset=7", "pipeline": "source", "passes": [], "junk": 51539607559}
// difftest-builds: {"mlir-opt 22.1.8": "wrong"}
// difftest-observed: [[0, -2, 1, 0]]
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 12, "index": 7, "options": ["-b", "mlir:narrow-emulation"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "Element 7 of `i2` is the last one of byte 1, so the load spans bytes 1 and 2. The output loads byte 1 alone, which holds elements 4 to 7. `ConvertVectorLoad` takes the offset inside the byte to be 0 whenever the vector's size is a whole number of bytes, even if the index is a constant that says otherwise. The pass is the test driver of `populateVectorNarrowTypeEmulationPatterns`; it needs the `memref.alloc` to resolve the address. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["wrong", "`iree-opt --iree-codegen-emulate-narrow-type`, which uses the same patterns, also loads byte 1 alone. It honours the offset for a `vector<3xi2>`."]}
// difftest-run: {"args": [[0, 0, 0, 0]], "expect": [[0, 0, 0, 0]]}
func.func @main(%arg0: vector<4xi2>) -> vector<4xi2> {
  return %arg0 : vector<4xi2>
}
