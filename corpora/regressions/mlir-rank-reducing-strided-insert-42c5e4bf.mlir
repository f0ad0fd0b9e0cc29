// A rank-reducing tensor.insert_slice with a stride crashes SubViewOp::getDroppedDims, as the extract does
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 47244640273}
// difftest-builds: {"mlir-opt 19.1.7": "cannot tell", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 22.0.0git": "cannot tell", "iree-opt 24.0.0git": "cannot tell"}
// difftest-message: "SIGSEGV in mlir::memref::SubViewOp::getDroppedDims in mlir::PatternApplicator::matchAndRewrite in mlir::applyPatternsGreedily"
// difftest-blame: "mlir:expand-strided-metadata"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "ending": "SIGSEGV", "function": "mlir::memref::SubViewOp::getDroppedDims"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 5.2
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 11, "index": 17, "options": ["-b", "mlir:canonicalize", "--ops=structured"]}
// difftest-counted: false
// difftest-found: "2026-12-27"
// difftest-run: {"args": [[-1], [[126]]], "expect": [[[-1]]]}
func.func @main(%arg0: tensor<1xi8>, %arg1: tensor<1x1xi8>) -> tensor<1x1xi8> {
  %0 = tensor.insert_slice %arg0 into %arg1[0, 0] [1, 1] [2, 1] : tensor<1xi8> into tensor<1x1xi8>
  return %0 : tensor<1x1xi8>
}
