// IntegerRangeAnalysis crashes on an affine.for whose bound is an operand
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(arith-int-range-narrowing{int-bitwidths-supported=32}),via=reference", "pipeline": "source", "passes": [], "junk": 12884902238}
// difftest-builds: {"mlir-opt 21.1.8": "right", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "SIGSEGV in mlir::dataflow::IntegerRangeAnalysis::visitNonControlFlowArguments in mlir::dataflow::AbstractSparseForwardDataFlowAnalysis::visitRegionSuccessors in mlir::dataflow::AbstractSparseForwardDataFlowAnalysis::visitBlock"
// difftest-blame: "mlir:arith-int-range-narrowing"
// difftest-root: "crash in mlir::dataflow::IntegerRangeAnalysis::visitNonControlFlowArguments in mlir::dataflow::AbstractSparseForwardDataFlowAnalysis::visitRegionSuccessors"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "ending": "SIGSEGV", "function": "mlir::dataflow::IntegerRangeAnalysis::visitNonControlFlowArguments"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 3.9
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 3, "index": 350, "options": ["-b", "mlir:explore"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/180312"
// difftest-analysis: "`visitNonControlFlowArguments` reads the results of `getLoopLowerBounds` and `getLoopUpperBounds` without a check, and `affine.for` gives none unless the bound is a constant map. Every pass that uses the analysis crashes. (This analysis is model-labelled.)"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/183660"
// difftest-run: {"args": [1], "expect": [1]}
func.func @main(%arg0: i8) -> i8 {
  %0 = arith.constant 1 : index
  %3 = affine.for %1 = 0 to %0 iter_args(%2 = %arg0) -> (i8) {
    affine.yield %2 : i8
  }
  return %3 : i8
}
