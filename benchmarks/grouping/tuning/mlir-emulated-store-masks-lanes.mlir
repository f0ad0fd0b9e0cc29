// Narrow-type emulation of a store that starts inside a byte masks the wrong lanes
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrow-emulation,offset=1", "backend": "mlir:narrow-emulation,offset=1", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1], [-1, -1, -1, -1, -1, -1, -1]], "expect": [[0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<7xi8>, %arg1: vector<7xi8>) -> vector<7xi1> {
  %0 = arith.addi %arg0, %arg1 : vector<7xi8>
  %1 = arith.trunci %0 : vector<7xi8> to vector<7xi1>
  return %1 : vector<7xi1>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrow-emulation,offset=1", "backend": "mlir:narrow-emulation,offset=1", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1]], "expect": [[-1, -1, -1]]}
func.func @main(%arg0: vector<3xi8>) -> vector<3xi2> {
  %0 = arith.trunci %arg0 : vector<3xi8> to vector<3xi2>
  return %0 : vector<3xi2>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrow-emulation,offset=2", "backend": "mlir:narrow-emulation,offset=2", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1]], "expect": [[1, 1, 1, 1, 1, 1]]}
func.func @main(%arg0: vector<6xi16>) -> vector<6xi1> {
  %0 = arith.trunci %arg0 : vector<6xi16> to vector<6xi1>
  return %0 : vector<6xi1>
}
