// expand-strided-metadata crashes in SubViewOp::getDroppedDims on a rank-reducing slice with a strided unit dimension
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "SIGSEGV in mlir::memref::SubViewOp::getDroppedDims in mlir::PatternApplicator::matchAndRewrite in mlir::applyPatternsGreedily"
// difftest-blame: "mlir:expand-strided-metadata"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 73014444083}
// difftest-right: []
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 17, "index": 51, "options": ["-b", "mlir:plain"]}
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[[0], [0]]], "expect": [[0]]}
func.func @main(%arg0: tensor<2x1xi8>) -> tensor<1xi8> {
  %0 = tensor.extract_slice %arg0[0, 0] [1, 1] [3, 1] : tensor<2x1xi8> to tensor<1xi8>
  return %0 : tensor<1xi8>
}

// -----

// expand-strided-metadata aborts, out of memory, on a rank-reducing slice with a strided unit dimension
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "LLVM ERROR: out of memory"
// difftest-blame: "mlir:expand-strided-metadata"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 64424511360}
// difftest-right: []
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 15, "index": 1920, "options": ["-b", "mlir:canonicalize"]}
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[[[0], [0], [1]]], 0], "expect": [[[0], [1]]]}
func.func @main(%arg0: tensor<1x3x1xi8>, %arg1: index) -> tensor<2x1xi8> {
  %0 = tensor.extract_slice %arg0[%arg1, 1, 0] [1, 2, 1] [1, 1, 2] : tensor<1x3x1xi8> to tensor<2x1xi8>
  return %0 : tensor<2x1xi8>
}

// -----

// expand-strided-metadata gives a rank-reducing slice with a strided unit dimension the wrong stride, which is invalid IR
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "expected result type with stride = 3 instead of 1 in dim = 0"
// difftest-blame: "mlir:expand-strided-metadata"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 73014446626}
// difftest-right: []
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 17, "index": 2594, "options": ["-b", "mlir:plain"]}
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[0], [[0]]], "expect": [[[0]]]}
func.func @main(%arg0: tensor<1xi8>, %arg1: tensor<1x1xi8>) -> tensor<1x1xi8> {
  %0 = tensor.insert_slice %arg0 into %arg1[0, 0] [1, 1] [1, 3] : tensor<1xi8> into tensor<1x1xi8>
  return %0 : tensor<1x1xi8>
}
