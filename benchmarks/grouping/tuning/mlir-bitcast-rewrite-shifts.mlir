// The narrow-type rewrite of a widening vector.bitcast shifts in too narrow a type
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrow-rewrites", "backend": "mlir:narrow-rewrites", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1], [-1]], "expect": [[65534]]}
func.func @main(%arg0: vector<2xi8>, %arg1: vector<1xi32>) -> vector<1xi32> {
  %0 = vector.bitcast %arg0 : vector<2xi8> to vector<1xi16>
  %1 = arith.extui %0 : vector<1xi16> to vector<1xi32>
  %2 = arith.addi %1, %arg1 : vector<1xi32>
  return %2 : vector<1xi32>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrow-rewrites", "backend": "mlir:narrow-rewrites", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[-1]]}
func.func @main(%arg0: vector<8xi2>) -> vector<1xi8> {
  %0 = arith.trunci %arg0 : vector<8xi2> to vector<8xi1>
  %1 = vector.bitcast %0 : vector<8xi1> to vector<1xi8>
  return %1 : vector<1xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrow-rewrites", "backend": "mlir:narrow-rewrites", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1], [-1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[-16843010, -16843010]]}
func.func @main(%arg0: vector<8xi16>, %arg1: vector<8xi16>) -> vector<2xi32> {
  %0 = arith.addi %arg0, %arg1 : vector<8xi16>
  %1 = arith.trunci %0 : vector<8xi16> to vector<8xi8>
  %2 = vector.bitcast %1 : vector<8xi8> to vector<2xi32>
  return %2 : vector<2xi32>
}
