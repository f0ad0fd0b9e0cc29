// --flatten-memref crashes on a vector.transfer_read of a tensor
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(flatten-memref),via=reference", "pipeline": "source", "passes": [], "junk": 8710193676460}
// difftest-builds: {"mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "right"}
// difftest-message: "SIGSEGV in mlir::MemRefLayoutAttrInterface::isIdentity in mlir::PatternApplicator::matchAndRewrite in mlir::applyPatternsGreedily"
// difftest-blame: "mlir:flatten-memref"
// difftest-root: "crash in mlir::MemRefLayoutAttrInterface::isIdentity in mlir:flatten-memref"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "ending": "SIGSEGV", "function": "mlir::MemRefLayoutAttrInterface::isIdentity"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 3.6
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 2028, "index": 172, "options": ["-b", "mlir:explore"]}
// difftest-upstream: "no report found"
// difftest-analysis: "The pattern for `vector.transfer_read` seems to cast the op's source to a memref with no check, since it dies while asking for the source's layout. It should pass over a transfer on a tensor. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[-3444556108417576645]], 0, 0, -9223372036854775808], "expect": [[-3444556108417576645]]}
func.func @main(%arg0: tensor<1x1xindex>, %arg1: index, %arg2: index, %arg3: index) -> vector<1xindex> {
  %0 = vector.transfer_read %arg0[%arg1, %arg2], %arg3 {in_bounds = [true], permutation_map = affine_map<(d0, d1) -> (d1)>} : tensor<1x1xindex>, vector<1xindex>
  return %0 : vector<1xindex>
}
