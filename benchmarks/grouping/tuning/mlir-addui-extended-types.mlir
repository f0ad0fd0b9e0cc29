// convert-arith-to-llvm leaves the types of addui_extended unconverted
// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-1, -1], "expect": [0]}
func.func @main(%arg0: index, %arg1: index) -> i1 {
  %0 = arith.xori %arg0, %arg1 : index
  %1, %2 = arith.addui_extended %0, %arg1 : index, i1
  return %2 : i1
}

// -----

// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1]], "expect": [[1]]}
func.func @main(%arg0: vector<1xindex>) -> vector<1xi1> {
  %0, %1 = arith.addui_extended %arg0, %arg0 : vector<1xindex>, vector<1xi1>
  return %1 : vector<1xi1>
}

// -----

// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-1, -1], "expect": [1]}
func.func @main(%arg0: vector<i8>, %arg1: vector<i8>) -> vector<i8> {
  %0, %1 = arith.addui_extended %arg0, %arg1 : vector<i8>, vector<i1>
  %2 = arith.extui %1 : vector<i1> to vector<i8>
  return %2 : vector<i8>
}
