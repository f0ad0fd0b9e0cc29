// The narrow-type rewrite of extsi of a bitcast loses the sign
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrow-rewrites", "backend": "mlir:narrow-rewrites", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1], [-1, -1]], "expect": [[0, 0]]}
func.func @main(%arg0: vector<1xi16>, %arg1: vector<2xi16>) -> vector<2xi16> {
  %0 = vector.bitcast %arg0 : vector<1xi16> to vector<2xi8>
  %1 = arith.extsi %0 : vector<2xi8> to vector<2xi16>
  %2 = arith.subi %arg1, %1 : vector<2xi16>
  return %2 : vector<2xi16>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrow-rewrites", "backend": "mlir:narrow-rewrites", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1]], "expect": [[-1, -1, -1, -1, -1, -1, -1, -1]]}
func.func @main(%arg0: vector<3xi8>) -> vector<8xi32> {
  %0 = vector.bitcast %arg0 : vector<3xi8> to vector<8xi3>
  %1 = arith.extsi %0 : vector<8xi3> to vector<8xi32>
  return %1 : vector<8xi32>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrow-rewrites", "backend": "mlir:narrow-rewrites", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-45, 16], [-5, -1]], "expect": [[0, 0, 0, -1, 0, -1, 0, 0, -1, -1, -1, -1, 0, -1, -1, -1]]}
func.func @main(%arg0: vector<2xi8>, %arg1: vector<2xi8>) -> vector<16xi8> {
  %0 = arith.xori %arg0, %arg1 : vector<2xi8>
  %1 = vector.bitcast %0 : vector<2xi8> to vector<16xi1>
  %2 = arith.extsi %1 : vector<16xi1> to vector<16xi8>
  return %2 : vector<16xi8>
}
