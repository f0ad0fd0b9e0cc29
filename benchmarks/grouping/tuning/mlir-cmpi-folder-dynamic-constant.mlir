// Folding cmpi of a dynamic tensor with itself makes a constant of dynamic shape
// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[0]], "expect": [[1]]}
func.func @main(%arg0: tensor<?xi8>) -> tensor<?xi1> {
  %0 = arith.cmpi eq, %arg0, %arg0 : tensor<?xi8>
  return %0 : tensor<?xi1>
}

// -----

// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1], [-1]], "expect": [[1]]}
func.func @main(%arg0: tensor<?xi32>, %arg1: tensor<?xi32>) -> tensor<?xi8> {
  %0 = arith.addi %arg0, %arg1 : tensor<?xi32>
  %1 = arith.cmpi ule, %0, %0 : tensor<?xi32>
  %2 = arith.extui %1 : tensor<?xi1> to tensor<?xi8>
  return %2 : tensor<?xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:int-range", "backend": "mlir:int-range", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[[0], [0]]], "expect": [[[0], [0]]]}
func.func @main(%arg0: tensor<2x?xi4>) -> tensor<2x?xi1> {
  %0 = arith.cmpi ne, %arg0, %arg0 : tensor<2x?xi4>
  return %0 : tensor<2x?xi1>
}
