// convert-arith-to-llvm leaves the index type of addui_extended unconverted, and makes an invalid llvm.extractvalue
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "'llvm.extractvalue' op result #0 must be LLVM dialect-compatible type, but got 'index'"
// difftest-blame: "mlir:convert-arith-to-llvm"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 73014446541}
// difftest-right: []
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 17, "index": 2509, "options": ["-b", "mlir:plain"]}
// difftest-found: "2026-12-25"
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/84986"
// difftest-run: {"args": [0, 0], "expect": [0]}
func.func @main(%arg0: index, %arg1: index) -> i1 {
  %0, %1 = arith.addui_extended %arg0, %arg1 : index, i1
  return %1 : i1
}

// -----

// convert-arith-to-llvm leaves the vector<1xindex> of addui_extended unconverted, inside an invalid LLVM struct
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "'llvm.extractvalue' op expected LLVM IR Dialect type, got '!llvm.struct<(vector<1xindex>, vector<1xi1>)>'"
// difftest-blame: "mlir:convert-arith-to-llvm"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 51539607925}
// difftest-right: []
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 12, "index": 373, "options": ["-b", "mlir:narrowing"]}
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[0]], "expect": [[0]]}
func.func @main(%arg0: vector<1xindex>) -> vector<1xindex> {
  %0, %1 = arith.addui_extended %arg0, %arg0 : vector<1xindex>, vector<1xi1>
  return %0 : vector<1xindex>
}

// -----

// convert-arith-to-llvm leaves the 0-D vector of addui_extended unconverted, and makes an invalid llvm.extractvalue
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "'llvm.extractvalue' op result #0 must be LLVM dialect-compatible type, but got 'vector<i8>'"
// difftest-blame: "mlir:convert-arith-to-llvm"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 64424509594}
// difftest-right: []
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 15, "index": 154, "options": ["-b", "mlir:canonicalize"]}
// difftest-found: "2026-12-25"
// difftest-run: {"args": [0, 0], "expect": [0]}
func.func @main(%arg0: vector<i8>, %arg1: vector<i8>) -> vector<i1> {
  %0, %1 = arith.addui_extended %arg0, %arg1 : vector<i8>, vector<i1>
  return %1 : vector<i1>
}
