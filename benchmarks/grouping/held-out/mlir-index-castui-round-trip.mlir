// Canonicalisation removes an index_castui to a narrow type and back
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-1], "expect": [65535]}
func.func @main(%arg0: index) -> index {
  %0 = arith.index_castui %arg0 : index to i16
  %1 = arith.index_castui %0 : i16 to index
  return %1 : index
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1]], "expect": [[15, 15, 15]]}
func.func @main(%arg0: vector<3xindex>) -> vector<3xindex> {
  %0 = arith.index_castui %arg0 : vector<3xindex> to vector<3xi4>
  %1 = arith.index_castui %0 : vector<3xi4> to vector<3xindex>
  return %1 : vector<3xindex>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1]], "expect": [[4294967295, 4294967295]]}
func.func @main(%arg0: tensor<2xindex>) -> tensor<2xindex> {
  %0 = arith.index_castui %arg0 : tensor<2xindex> to tensor<2xi32>
  %1 = arith.index_castui %0 : tensor<2xi32> to tensor<2xindex>
  return %1 : tensor<2xindex>
}
