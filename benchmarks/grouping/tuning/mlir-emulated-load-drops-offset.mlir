// Narrow-type emulation of a load of whole bytes drops its offset inside a byte
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrow-emulation,offset=1", "backend": "mlir:narrow-emulation,offset=1", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[0, 0]], "expect": [[0, 0]]}
func.func @main(%arg0: vector<2xi4>) -> vector<2xi8> {
  %0 = arith.extui %arg0 : vector<2xi4> to vector<2xi8>
  return %0 : vector<2xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrow-emulation,offset=3", "backend": "mlir:narrow-emulation,offset=3", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[3, 3, 3, 3, 3, 3, 3, 3]]}
func.func @main(%arg0: vector<8xi2>) -> vector<8xi16> {
  %0 = arith.extui %arg0 : vector<8xi2> to vector<8xi16>
  return %0 : vector<8xi16>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrow-emulation,offset=5", "backend": "mlir:narrow-emulation,offset=5", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1], [-1, -1, -1, -1]], "expect": [[2, 2, 2, 2]]}
func.func @main(%arg0: vector<4xi2>, %arg1: vector<4xi2>) -> vector<4xi32> {
  %0 = arith.addi %arg0, %arg1 : vector<4xi2>
  %1 = arith.extui %0 : vector<4xi2> to vector<4xi32>
  return %1 : vector<4xi32>
}
