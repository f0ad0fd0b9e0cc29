// mlir-translate gives invalid IR as LLVM folds a constant <2 x i3> to <2 x i2>, not <3 x i2>; counted under LLVM's folder
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "invalid LLVM IR: LLVM IR parsing error"
// difftest-blame: "mlir:lowering"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 64424509728}
// difftest-right: []
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 15, "index": 288, "options": ["-b", "mlir:canonicalize"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/179640"
// difftest-counted: false
// difftest-found: "2026-12-25"
// difftest-run: {"args": [], "expect": [[1, 2, 0]]}
func.func @main() -> vector<3xi8> {
  %0 = arith.constant dense<1> : vector<2xi3>
  %1 = vector.bitcast %0 : vector<2xi3> to vector<3xi2>
  %2 = arith.extui %1 : vector<3xi2> to vector<3xi8>
  return %2 : vector<3xi8>
}
