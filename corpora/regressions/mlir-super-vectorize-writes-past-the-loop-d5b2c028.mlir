// --affine-super-vectorize stores a whole vector where the loop ends inside one
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-super-vectorize{virtual-vector-size=4}),via=reference", "pipeline": "source", "passes": [], "junk": 433791696944}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "wrong values after affine-super-vectorize"
// difftest-blame: "mlir:affine-super-vectorize"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[1]]
// difftest-learned-timeout: 2.0
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 48, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/218120"
// difftest-analysis: "The `vector.transfer_write` is bounded by the buffer alone, and has no mask for the loop's upper bound. So the last vector overwrites elements that the loop never reached. (This analysis is model-labelled.)"
// difftest-run: {"args": [[0], 1, 1], "expect": [[0]]}
func.func @main(%arg0: vector<1xi8>, %arg1: index, %arg2: i8) -> vector<1xi8> {
  %0 = memref.alloc() : memref<2xi8>
  vector.store %arg0, %0[%arg1] : memref<2xi8>, vector<1xi8>
  %1 = arith.constant 1 : index
  affine.for %2 = 0 to %1 {
    affine.store %arg2, %0[%2] : memref<2xi8>
  }
  %3 = vector.load %0[%arg1] : memref<2xi8>, vector<1xi8>
  return %3 : vector<1xi8>
}

// -----

// The same in two dimensions
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-super-vectorize{virtual-vector-size=2+4}),via=reference", "pipeline": "source", "passes": [], "junk": 433791697200}
// difftest-builds: {"mlir-opt 19.1.7": "cannot tell", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "wrong values after affine-super-vectorize"
// difftest-blame: "mlir:affine-super-vectorize"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[[0], [0]]]
// difftest-learned-timeout: 2.6
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 304, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-run: {"args": [[[0], [1]], 0], "expect": [[[0], [1]]]}
func.func @main(%arg0: tensor<2x1xi8>, %arg1: i8) -> tensor<2x1xi8> {
  %0 = memref.alloc() : memref<2x1xi8>
  %1 = bufferization.to_buffer %arg0 read_only : tensor<2x1xi8> to memref<2x1xi8>
  memref.copy %1, %0 : memref<2x1xi8> to memref<2x1xi8>
  %2 = arith.constant 1 : index
  affine.for %3 = 0 to %2 {
    affine.for %4 = 0 to 1 {
      affine.store %arg1, %0[%3, %4] : memref<2x1xi8>
    }
  }
  %5 = bufferization.to_tensor %0 : memref<2x1xi8> to tensor<2x1xi8>
  return %5 : tensor<2x1xi8>
}

// -----

// affine-super-vectorize stores a whole vector where the loop ends inside one; from a report, not from a campaign
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:custom", "backend": "mlir:custom,passes=func.func(affine-super-vectorize{virtual-vector-size=4})", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "wrong values after affine-super-vectorize"
// difftest-blame: "mlir:affine-super-vectorize"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[1]]
// difftest-learned-timeout: 10.1
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-counted: false
// difftest-found: "2026-12-27"
// difftest-run: {"args": [[0], 1, 1], "expect": [[0]]}
func.func @main(%arg0: vector<1xi8>, %arg1: index, %arg2: i8) -> vector<1xi8> {
  %0 = memref.alloc() : memref<2xi8>
  vector.store %arg0, %0[%arg1] : memref<2xi8>, vector<1xi8>
  affine.for %1 = 0 to 1 {
    affine.store %arg2, %0[%1] : memref<2xi8>
  }
  %2 = vector.load %0[%arg1] : memref<2xi8>, vector<1xi8>
  return %2 : vector<1xi8>
}
