// --affine-loop-fusion fuses a consumer that overwrites what the producer has yet to read
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-loop-fusion),via=reference", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "wrong values after affine-loop-fusion"
// difftest-blame: "mlir:affine-loop-fusion"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[0, 0]]
// difftest-learned-timeout: 4.9
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/212032"
// difftest-related: "https://github.com/llvm/llvm-project/pull/212045 proposes a fix."
// difftest-analysis: "The producer reads element 0 in its last iteration, and the consumer writes it in its first. Fusion checks the dependence through the buffer between the loops, but not this write after a read on the other buffer. (This analysis is model-labelled.)"
// difftest-run: {"args": [[1, 0]], "expect": [[1, 0]]}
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
