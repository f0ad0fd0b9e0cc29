// convert-math-to-llvm leaves math.absi on an N-D vector unconverted
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "the lowering left 'math.absi' unconverted"
// difftest-blame: "mlir:convert-math-to-llvm"
// difftest-root: "convert-math-to-llvm stops on a math op"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 73014444584}
// difftest-builds: {"mlir-opt 19.1.7": "right", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-right: []
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 17, "index": 552, "options": ["-b", "mlir:plain"]}
// difftest-counted: false
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[[0]]], "expect": [[[0]]]}
func.func @main(%arg0: vector<1x1xi8>) -> vector<1x1xi8> {
  %0 = math.absi %arg0 : vector<1x1xi8>
  return %0 : vector<1x1xi8>
}
