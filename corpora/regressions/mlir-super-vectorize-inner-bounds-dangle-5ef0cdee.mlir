// --affine-super-vectorize in two dimensions crashes if the inner loop's bound is defined inside the outer loop
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-super-vectorize{virtual-vector-size=2+4}),via=reference", "pipeline": "source", "passes": [], "junk": 433791697635}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "iree-opt 24.0.0git": "right", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "SIGSEGV in mlir::affine::AffineForOp::verifyInvariantsImpl in mlir::verify in mlir::splitAndProcessBuffer"
// difftest-blame: "mlir:affine-super-vectorize"
// difftest-root: "crash in mlir::affine::AffineForOp::verifyInvariantsImpl in mlir::verify"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "ending": "SIGSEGV", "function": "mlir::affine::AffineForOp::verifyInvariantsImpl"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 2.7
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 739, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-remarks: ["The program that the campaign met also had the invalid broadcast store. This one was reduced from a triangular nest, which crashes in the same place without that error."]
// difftest-upstream: "no report found"
// difftest-analysis: "The vectorized inner loop probably keeps the operands of its bounds as they are, so they dangle once the old nest is erased. The verifier crashes on that `affine.for`. A bound that uses the outer induction variable, as in a triangular or a tiled nest, crashes alike. (This analysis is model-labelled.)"
// difftest-run: {"args": [1], "expect": [1]}
func.func @main(%arg0: i8) -> i8 {
  %0 = memref.alloc() : memref<1xi8>
  affine.for %1 = 0 to 1 {
    %2 = arith.constant 0 : index
    affine.for %3 = affine_map<(d0) -> (d0)>(%2) to 1 {
      affine.store %arg0, %0[0] : memref<1xi8>
    }
  }
  return %arg0 : i8
}
