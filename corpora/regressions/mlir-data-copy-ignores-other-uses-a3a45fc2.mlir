// --affine-data-copy-generate copies out a buffer that it never filled, if the memref also has a non-affine use
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}),via=reference", "pipeline": "source", "passes": [], "junk": 12884901939}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "iree-opt 24.0.0git": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "after affine-data-copy-generate, affine.store is undefined: it writes a buffer that a tensor was made from"
// difftest-blame: "mlir:affine-data-copy-generate"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "affine.store"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 3.2
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 3, "index": 51, "options": ["-b", "mlir:explore"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/217538"
// difftest-analysis: "`bufferization.to_tensor` stands in the same range of ops as the last store, so the memref's uses there cannot be replaced. The pass goes on regardless: the store keeps the old memref, and the new, uninitialised buffer is copied over it. (This analysis is model-labelled.)"
// difftest-related: "https://github.com/llvm/llvm-project/pull/217833 proposes a fix for `memref.load` and `memref.store`. Going by its description, it does not cover a use such as this one, which is no access at all."
// difftest-run: {"args": [1], "expect": [[1, 1, 1, 1, 1]]}
func.func @main(%arg0: i8) -> tensor<5xi8> {
  %0 = memref.alloc() : memref<5xi8>
  affine.for %1 = 0 to 5 {
    affine.store %arg0, %0[%1] : memref<5xi8>
  }
  affine.store %arg0, %0[0] : memref<5xi8>
  %2 = bufferization.to_tensor %0 : memref<5xi8> to tensor<5xi8>
  return %2 : tensor<5xi8>
}

// -----

// A memref.dealloc in the range is overlooked too, so the copy out writes freed memory
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}),via=reference", "pipeline": "source", "passes": [], "junk": 433791697020}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "after affine-data-copy-generate, affine.store is undefined: it writes a buffer that was freed"
// difftest-blame: "mlir:affine-data-copy-generate"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "affine.store"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 1.9
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 124, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-run: {"args": [1], "expect": [1]}
func.func @main(%arg0: i8) -> i8 {
  %0 = memref.alloc() : memref<1xi8>
  affine.store %arg0, %0[0] : memref<1xi8>
  memref.dealloc %0 : memref<1xi8>
  return %arg0 : i8
}
