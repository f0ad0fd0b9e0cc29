// convert-math-to-llvm leaves its integer ops on N-D vectors unconverted
// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[[-1, -1, -1], [-1, -1, -1]], [[-1, -1, -1], [-1, -1, -1]]], "expect": [[[0, 0, 0], [0, 0, 0]]]}
func.func @main(%arg0: vector<2x3xi16>, %arg1: vector<2x3xi16>) -> vector<2x3xi16> {
  %0 = math.absi %arg0 : vector<2x3xi16>
  %1 = arith.addi %0, %arg1 : vector<2x3xi16>
  return %1 : vector<2x3xi16>
}

// -----

// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[[-1, -1], [-1, -1]]], "expect": [[[0, 0], [0, 0]]]}
func.func @main(%arg0: vector<2x2xi32>) -> vector<2x2xi32> {
  %0 = math.ctlz %arg0 : vector<2x2xi32>
  return %0 : vector<2x2xi32>
}

// -----

// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[[[-1, -1]], [[-1, -1]]]], "expect": [[[[0, 0]], [[0, 0]]]]}
func.func @main(%arg0: vector<2x1x2xi4>) -> vector<2x1x2xi4> {
  %0 = math.cttz %arg0 : vector<2x1x2xi4>
  return %0 : vector<2x1x2xi4>
}
