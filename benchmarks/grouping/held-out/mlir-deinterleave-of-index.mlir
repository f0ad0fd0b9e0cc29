// convert-vector-to-llvm leaves the operand of a deinterleave of index unconverted
// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1]], "expect": [[-1, -1, -1]]}
func.func @main(%arg0: vector<6xindex>) -> vector<3xindex> {
  %0, %1 = vector.deinterleave %arg0 : vector<6xindex> -> vector<3xindex>
  return %1 : vector<3xindex>
}

// -----

// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1]], "expect": [[-2, -2]]}
func.func @main(%arg0: vector<4xindex>) -> vector<2xindex> {
  %0, %1 = vector.deinterleave %arg0 : vector<4xindex> -> vector<2xindex>
  %2 = arith.addi %0, %1 : vector<2xindex>
  return %2 : vector<2xindex>
}

// -----

// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[1, 1, 1, 1]]}
func.func @main(%arg0: vector<8xindex>) -> vector<4xindex> {
  %0, %1 = vector.deinterleave %arg0 : vector<8xindex> -> vector<4xindex>
  %2 = arith.muli %0, %1 : vector<4xindex>
  return %2 : vector<4xindex>
}
