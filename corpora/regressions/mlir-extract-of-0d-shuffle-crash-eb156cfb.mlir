// The folder of vector.extract crashes on a vector.shuffle of 0-D vectors
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 73014447142}
// difftest-builds: {"mlir-opt 19.1.7": "right", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "SIGSEGV in mlir::vector::ExtractOp::fold in mlir::Operation::fold in mlir::OpBuilder::tryFold"
// difftest-blame: "mlir:fold/vector.extract"
// difftest-timeout: 60.0
// difftest-symptom: {"kind": "crash", "ending": "SIGSEGV", "function": "mlir::vector::ExtractOp::fold"}
// difftest-clues: {"folder": "mlir:folder", "folded": ["vector.extract", "vector.shuffle"], "on_source": true}
// difftest-learned-timeout: 9.8
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-25"
// difftest-origin: {"seed": 17, "index": 3110, "options": ["-b", "mlir:plain"]}
// difftest-upstream: "no report found"
// difftest-analysis: "`foldExtractFromShuffle` checks the rank of the shuffle's result, which is 1, and then reads `getV1().getType().getShape()[0]`, which a 0-D operand does not have. `--sccp`, `--convert-vector-to-llvm` and `--convert-vector-to-scf` crash too. A plain `--canonicalize` does not, since a pattern rewrites the shuffle first. (This analysis is model-labelled.)"
// difftest-related: "The folder came with https://github.com/llvm/llvm-project/pull/115105."
// difftest-run: {"args": [0], "expect": [0]}
func.func @main(%arg0: vector<i8>) -> i8 {
  %0 = vector.shuffle %arg0, %arg0 [0] : vector<i8>, vector<i8>
  %1 = vector.extract %0[0] : i8 from vector<1xi8>
  return %1 : i8
}
