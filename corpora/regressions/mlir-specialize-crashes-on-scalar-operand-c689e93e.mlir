// --linalg-specialize-generic-ops crashes on a generic with a scalar operand
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(linalg-specialize-generic-ops),via=reference", "pipeline": "source", "passes": [], "junk": 12884901896}
// difftest-builds: {"mlir-opt 19.1.7": "right", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "right"}
// difftest-message: "SIGSEGV in mlir::PatternApplicator::matchAndRewrite in mlir::applyPatternsGreedily in mlir::splitAndProcessBuffer"
// difftest-blame: "mlir:linalg-specialize-generic-ops"
// difftest-root: "crash in mlir:linalg-specialize-generic-ops"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "ending": "SIGSEGV", "function": "mlir::PatternApplicator::matchAndRewrite"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 4.9
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 3, "index": 8, "options": ["-b", "mlir:explore"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/122094"
// difftest-analysis: "`DecomposeProjectedPermutation` casts the type of every operand to `RankedTensorType`. (This analysis is model-labelled.)"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/208466"
// difftest-run: {"args": [[-48], 8, [-1]], "expect": [[-48]]}
func.func @main(%arg0: tensor<1xi8>, %arg1: i8, %arg2: tensor<1xi8>) -> tensor<1xi8> {
  %3 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0, %arg1 : tensor<1xi8>, i8) outs(%arg2 : tensor<1xi8>) {
  ^bb0(%0: i8, %1: i8, %2: i8):
    linalg.yield %0 : i8
  } -> tensor<1xi8>
  return %3 : tensor<1xi8>
}
