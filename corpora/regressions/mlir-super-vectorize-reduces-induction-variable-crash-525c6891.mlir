// --affine-super-vectorize crashes on a reduction that adds the induction variable
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-super-vectorize{virtual-vector-size=4 vectorize-reductions=true}),via=reference", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "iree-opt 24.0.0git": "right", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "SIGSEGV in mlir::vector::ReductionOp::verifyInvariantsImpl in mlir::verify in mlir::splitAndProcessBuffer"
// difftest-blame: "mlir:affine-super-vectorize"
// difftest-root: "crash in mlir::vector::ReductionOp::verifyInvariantsImpl in mlir::verify"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "ending": "SIGSEGV", "function": "mlir::vector::ReductionOp::verifyInvariantsImpl"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 3.2
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "Adding a value from outside the loop is vectorized correctly. The induction variable has no vector form, so the attempt probably fails midway and leaves behind the final `vector.reduction`, whose operand was erased. The verifier crashes on that op. (This analysis is model-labelled.)"
// difftest-run: {"args": [1], "expect": [1]}
func.func @main(%arg0: index) -> index {
  %3 = affine.for %0 = 0 to 1 iter_args(%1 = %arg0) -> (index) {
    %2 = arith.addi %1, %0 : index
    affine.yield %2 : index
  }
  return %3 : index
}
