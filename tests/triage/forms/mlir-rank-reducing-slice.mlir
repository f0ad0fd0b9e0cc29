// expand-strided-metadata crashes in SubViewOp::getDroppedDims on a rank-reducing slice with a strided unit dimension
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 73014444083}
// difftest-run: {"args": [[[0], [0]]], "expect": [[0]]}
func.func @main(%arg0: tensor<2x1xi8>) -> tensor<1xi8> {
  %0 = tensor.extract_slice %arg0[0, 0] [1, 1] [3, 1] : tensor<2x1xi8> to tensor<1xi8>
  return %0 : tensor<1xi8>
}

// -----

// expand-strided-metadata aborts, out of memory, on a rank-reducing slice with a strided unit dimension
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 64424511360}
// difftest-run: {"args": [[[[0], [0], [1]]], 0], "expect": [[[0], [1]]]}
func.func @main(%arg0: tensor<1x3x1xi8>, %arg1: index) -> tensor<2x1xi8> {
  %0 = tensor.extract_slice %arg0[%arg1, 1, 0] [1, 2, 1] [1, 1, 2] : tensor<1x3x1xi8> to tensor<2x1xi8>
  return %0 : tensor<2x1xi8>
}

// -----

// expand-strided-metadata gives a rank-reducing slice with a strided unit dimension the wrong stride, which is invalid IR
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 73014446626}
// difftest-run: {"args": [[0], [[0]]], "expect": [[[0]]]}
func.func @main(%arg0: tensor<1xi8>, %arg1: tensor<1x1xi8>) -> tensor<1x1xi8> {
  %0 = tensor.insert_slice %arg0 into %arg1[0, 0] [1, 1] [1, 3] : tensor<1xi8> into tensor<1x1xi8>
  return %0 : tensor<1x1xi8>
}
