// Narrow-type emulation of a store that starts on a byte and ends inside it makes an invalid bitcast
// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:narrow-emulation,offset=4", "backend": "mlir:narrow-emulation,offset=4", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[0], [0]], "expect": [[0]]}
func.func @main(%arg0: vector<1xi4>, %arg1: vector<1xi4>) -> vector<1xi4> {
  %0 = arith.xori %arg0, %arg1 : vector<1xi4>
  return %0 : vector<1xi4>
}

// -----

// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:narrow-emulation,offset=4", "backend": "mlir:narrow-emulation,offset=4", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1, -1]], "expect": [[-1, -1, -1]]}
func.func @main(%arg0: vector<3xi8>) -> vector<3xi2> {
  %0 = arith.trunci %arg0 : vector<3xi8> to vector<3xi2>
  return %0 : vector<3xi2>
}

// -----

// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:narrow-emulation,offset=4", "backend": "mlir:narrow-emulation,offset=4", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[0, 0], [0, 0]], "expect": [[0, 0]]}
func.func @main(%arg0: vector<2xi2>, %arg1: vector<2xi2>) -> vector<2xi2> {
  %0 = arith.addi %arg0, %arg1 : vector<2xi2>
  return %0 : vector<2xi2>
}
