// --affine-data-copy-generate copies out elements that the loop never wrote
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}),via=reference", "pipeline": "source", "passes": [], "junk": 12884901939}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "after affine-data-copy-generate, bufferization.to_tensor is undefined: it gives poison or an element never written, which reaches a result"
// difftest-blame: "mlir:affine-data-copy-generate"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "bufferization.to_tensor"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 4.0
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/54994"
// difftest-related: "https://github.com/llvm/llvm-project/pull/196977 proposes a fix."
// difftest-analysis: "A region that is only written gets no copy in, but its whole bounding box is copied out. A loop with step 2 leaves gaps in that box, and they overwrite the buffer with uninitialised memory. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[-37], [8], [-70]], -1], "expect": [[[-1], [8], [-1]]]}
func.func @main(%arg0: tensor<3x1xi8>, %arg1: i8) -> tensor<3x1xi8> {
  %0 = memref.alloc() : memref<3x1xi8>
  bufferization.materialize_in_destination %arg0 in writable %0 : (tensor<3x1xi8>, memref<3x1xi8>) -> ()
  affine.for %1 = 0 to 3 step 2 {
    affine.store %arg1, %0[%1, 0] : memref<3x1xi8>
  }
  %2 = bufferization.to_tensor %0 : memref<3x1xi8> to tensor<3x1xi8>
  return %2 : tensor<3x1xi8>
}

// -----

// The same for a loop that never runs
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}),via=reference", "pipeline": "source", "passes": [], "junk": 433791697891}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "after affine-data-copy-generate, bufferization.to_tensor is undefined: it gives poison or an element never written, which reaches a result"
// difftest-blame: "mlir:affine-data-copy-generate"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "bufferization.to_tensor"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 2.7
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 995, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-run: {"args": [[-48], 8], "expect": [[-48]]}
func.func @main(%arg0: tensor<1xi8>, %arg1: i8) -> tensor<1xi8> {
  %0 = memref.alloc() : memref<1xi8>
  bufferization.materialize_in_destination %arg0 in writable %0 : (tensor<1xi8>, memref<1xi8>) -> ()
  affine.for %1 = 0 to 0 {
    affine.store %arg1, %0[0] : memref<1xi8>
  }
  %2 = bufferization.to_tensor %0 : memref<1xi8> to tensor<1xi8>
  return %2 : tensor<1xi8>
}
