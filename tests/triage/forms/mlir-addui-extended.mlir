// convert-arith-to-llvm leaves the index type of addui_extended unconverted, and makes an invalid llvm.extractvalue
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 73014446541}
// difftest-run: {"args": [0, 0], "expect": [0]}
func.func @main(%arg0: index, %arg1: index) -> i1 {
  %0, %1 = arith.addui_extended %arg0, %arg1 : index, i1
  return %1 : i1
}

// -----

// convert-arith-to-llvm leaves the vector<1xindex> of addui_extended unconverted, inside an invalid LLVM struct
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 51539607925}
// difftest-run: {"args": [[0]], "expect": [[0]]}
func.func @main(%arg0: vector<1xindex>) -> vector<1xindex> {
  %0, %1 = arith.addui_extended %arg0, %arg0 : vector<1xindex>, vector<1xi1>
  return %0 : vector<1xindex>
}

// -----

// convert-arith-to-llvm leaves the 0-D vector of addui_extended unconverted, and makes an invalid llvm.extractvalue
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 64424509594}
// difftest-run: {"args": [0, 0], "expect": [0]}
func.func @main(%arg0: vector<i8>, %arg1: vector<i8>) -> vector<i1> {
  %0, %1 = arith.addui_extended %arg0, %arg1 : vector<i8>, vector<i1>
  return %1 : vector<i1>
}
