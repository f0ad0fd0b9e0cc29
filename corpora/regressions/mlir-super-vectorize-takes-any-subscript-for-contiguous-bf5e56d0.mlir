// --affine-super-vectorize loads consecutive elements for the subscript i floordiv 2
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-super-vectorize{virtual-vector-size=4}),via=reference", "pipeline": "source", "passes": [], "junk": 12884902079}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "iree-opt 24.0.0git": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after affine-super-vectorize"
// difftest-blame: "mlir:affine-super-vectorize"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[0, 1]]
// difftest-learned-timeout: 3.7
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 3, "index": 191, "options": ["-b", "mlir:explore"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/177756"
// difftest-analysis: "`isContiguousAccess` checks that only one subscript varies with the loop, and not that it goes up by 1. So `i floordiv 2` and `1 - i` become a plain `vector.transfer_read`. Here the loops cover their whole buffers, so the missing mask for a loop's tail plays no part. (This analysis is model-labelled.)"
// difftest-related: "https://github.com/llvm/llvm-project/pull/196973 proposes another fix, for a constant stride."
// difftest-run: {"args": [[0, 1]], "expect": [[0, 0]]}
func.func @main(%arg0: tensor<2xi8>) -> tensor<2xi8> {
  %0 = memref.alloc() : memref<2xi8>
  bufferization.materialize_in_destination %arg0 in writable %0 : (tensor<2xi8>, memref<2xi8>) -> ()
  %1 = memref.alloc() : memref<2xi8>
  affine.for %2 = 0 to 2 {
    %3 = affine.load %0[%2 floordiv 2] : memref<2xi8>
    affine.store %3, %1[%2] : memref<2xi8>
  }
  %4 = bufferization.to_tensor %1 : memref<2xi8> to tensor<2xi8>
  return %4 : tensor<2xi8>
}

// -----

// The same for a reversed subscript
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-super-vectorize{virtual-vector-size=4}),via=reference", "pipeline": "source", "passes": [], "junk": 433791697414}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "after affine-super-vectorize, bufferization.to_tensor is undefined: it gives poison or an element never written, which reaches a result"
// difftest-blame: "mlir:affine-super-vectorize"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "bufferization.to_tensor"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 2.6
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 518, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-run: {"args": [[-101, -1]], "expect": [[-101, -1]]}
func.func @main(%arg0: tensor<2xi8>) -> tensor<2xi8> {
  %0 = memref.alloc() : memref<2xi8>
  bufferization.materialize_in_destination %arg0 in writable %0 : (tensor<2xi8>, memref<2xi8>) -> ()
  %1 = memref.alloc() : memref<2xi8>
  affine.for %2 = 0 to 2 {
    %3 = affine.load %0[%2 * -1 + 1] : memref<2xi8>
    affine.store %3, %1[%2] : memref<2xi8>
  }
  affine.for %4 = 0 to 2 {
    %5 = affine.load %1[%4] : memref<2xi8>
    affine.store %5, %0[0] : memref<2xi8>
  }
  %6 = bufferization.to_tensor %0 : memref<2xi8> to tensor<2xi8>
  return %6 : tensor<2xi8>
}

// -----

// The same for a reversed subscript, whose result is read as a vector
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-super-vectorize{virtual-vector-size=4}),via=reference", "pipeline": "source", "passes": [], "junk": 8589934625}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "after affine-super-vectorize, vector.load is undefined: it gives poison or an element never written, which reaches a result"
// difftest-blame: "mlir:affine-super-vectorize"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "vector.load"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 3.9
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 2, "index": 33, "options": ["-b", "mlir:explore"]}
// difftest-run: {"args": [[0, 0], 7], "expect": [[0, 0]]}
func.func @main(%arg0: vector<2xi8>, %arg1: index) -> vector<2xi8> {
  %0 = memref.alloc() : memref<16xi8>
  %1 = memref.alloc() : memref<16xi8>
  vector.store %arg0, %1[%arg1] : memref<16xi8>, vector<2xi8>
  affine.for %2 = 0 to 9 {
    %3 = affine.load %1[%2 * -1 + 15] : memref<16xi8>
    affine.store %3, %0[%2] : memref<16xi8>
  }
  %4 = vector.load %0[%arg1] : memref<16xi8>, vector<2xi8>
  return %4 : vector<2xi8>
}
