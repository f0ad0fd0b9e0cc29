// Canonicalising (a - b) - a on a dynamic tensor makes a constant of dynamic shape
// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1], [-1]], "expect": [[1]]}
func.func @main(%arg0: tensor<?xi8>, %arg1: tensor<?xi8>) -> tensor<?xi8> {
  %0 = arith.subi %arg0, %arg1 : tensor<?xi8>
  %1 = arith.subi %0, %arg0 : tensor<?xi8>
  return %1 : tensor<?xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[[-1, -1, -1]], [[-1, -1, -1]]], "expect": [[[-1, -1, -1]]]}
func.func @main(%arg0: tensor<?x3xi32>, %arg1: tensor<?x3xi32>) -> tensor<?x3xi32> {
  %0 = arith.subi %arg0, %arg1 : tensor<?x3xi32>
  %1 = arith.subi %0, %arg0 : tensor<?x3xi32>
  %2 = arith.muli %1, %arg1 : tensor<?x3xi32>
  return %2 : tensor<?x3xi32>
}

// -----

// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[0], [0]], "expect": [[0]]}
func.func @main(%arg0: tensor<?xi2>, %arg1: tensor<?xi2>) -> tensor<?xi16> {
  %0 = arith.ori %arg0, %arg1 : tensor<?xi2>
  %1 = arith.subi %0, %arg1 : tensor<?xi2>
  %2 = arith.subi %1, %0 : tensor<?xi2>
  %3 = arith.extsi %2 : tensor<?xi2> to tensor<?xi16>
  return %3 : tensor<?xi16>
}
