// --affine-loop-invariant-code-motion hoists an scf.for whose body uses a value of the loop
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-loop-invariant-code-motion),via=reference", "pipeline": "source", "passes": [], "junk": 51539607618}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "iree-opt 24.0.0git": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "operand #0 does not dominate this use"
// difftest-blame: "mlir:affine-loop-invariant-code-motion"
// difftest-root: "mlir:affine-loop-invariant-code-motion: operand #N does not dominate this use"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "operand #N does not dominate this use"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 2.5
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/216545"
// difftest-related: "https://github.com/llvm/llvm-project/pull/216605 proposes a fix."
// difftest-analysis: "`isOpLoopInvariant` looks inside the regions of affine ops alone. For any other op it checks the operands, and not the values that its regions capture. (This analysis is model-labelled.)"
// difftest-run: {"args": [-48, 8], "expect": [-48]}
func.func @main(%arg0: i8, %arg1: i8) -> i8 {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %7 = affine.for %2 = %0 to %1 iter_args(%3 = %arg0) -> (i8) {
    %6 = scf.for %4 = %0 to %1 step %1 iter_args(%5 = %arg1) -> (i8) {
      scf.yield %3 : i8
    }
    affine.yield %6 : i8
  }
  return %7 : i8
}
