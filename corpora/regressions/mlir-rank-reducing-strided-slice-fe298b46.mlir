// --expand-strided-metadata crashes in SubViewOp::getDroppedDims on a rank-reducing subview with a strided unit dimension
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "SIGSEGV in mlir::memref::SubViewOp::getDroppedDims in mlir::PatternApplicator::matchAndRewrite in mlir::applyPatternsGreedily"
// difftest-blame: "mlir:expand-strided-metadata"
// difftest-root: "expand-strided-metadata stops on a tensor slice"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 73014444083}
// difftest-builds: {"mlir-opt 19.1.7": "cannot tell", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-right: []
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 17, "index": 51, "options": ["-b", "mlir:plain"]}
// difftest-upstream: "perhaps https://github.com/llvm/llvm-project/pull/184334"
// difftest-found: "2026-12-25"
// difftest-analysis: "Both source dimensions have size 1, so the dropped one is found by matching strides. The result's stride, 3, includes the subview's own step and is not among the source's strides, so the match probably fails, and `getDroppedDims` uses the failed result. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[0]]], "expect": [[0]]}
func.func @main(%arg0: tensor<1x1xi8>) -> tensor<1xi8> {
  %0 = tensor.extract_slice %arg0[0, 0] [1, 1] [3, 1] : tensor<1x1xi8> to tensor<1xi8>
  return %0 : tensor<1xi8>
}
