// expand-strided-metadata mistakes the dropped dimension of a rank-reducing slice with a strided unit dimension
// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[[-1], [-1]], [-1]], "expect": [[-2]]}
func.func @main(%arg0: tensor<2x1xi8>, %arg1: tensor<1xi8>) -> tensor<1xi8> {
  %0 = tensor.extract_slice %arg0[0, 0] [1, 1] [3, 1] : tensor<2x1xi8> to tensor<1xi8>
  %1 = arith.addi %0, %arg1 : tensor<1xi8>
  return %1 : tensor<1xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[[[-1], [-1], [-1]]], 0], "expect": [[[-1], [-1]]]}
func.func @main(%arg0: tensor<1x3x1xi8>, %arg1: index) -> tensor<2x1xi8> {
  %0 = tensor.extract_slice %arg0[%arg1, 1, 0] [1, 2, 1] [1, 1, 2] : tensor<1x3x1xi8> to tensor<2x1xi8>
  return %0 : tensor<2x1xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1], [[-1]]], "expect": [[[-1]]]}
func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<1x1xi32>) -> tensor<1x1xi32> {
  %0 = tensor.insert_slice %arg0 into %arg1[0, 0] [1, 1] [1, 3] : tensor<1xi32> into tensor<1x1xi32>
  return %0 : tensor<1x1xi32>
}
