// --expand-strided-metadata crashes on an expand_shape with several dynamic sizes in one group
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 8589934686}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "SIGSEGV in mlir::IntegerAttr::getValue in mlir::dispatchIndexOpFoldResult in mlir::dispatchIndexOpFoldResults"
// difftest-blame: "mlir:expand-strided-metadata"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "ending": "SIGSEGV", "function": "mlir::IntegerAttr::getValue"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 4.6
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/186830"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/187844"
// difftest-analysis: "`getExpandedSizes` expects at most one dynamic size in a group, and leaves the others null. The op has allowed several since it got `output_shape`. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["right", "`--expand-strided-metadata` takes the sizes from `output_shape`."]}
// difftest-run: {"args": [[0], 1, 1], "expect": [[[[0]]]]}
func.func @main(%arg0: tensor<?xi8>, %arg1: index, %arg2: index) -> tensor<?x?x?xi8> {
  %0 = tensor.expand_shape %arg0 [[0, 1, 2]] output_shape [%arg1, %arg1, %arg2] : tensor<?xi8> into tensor<?x?x?xi8>
  return %0 : tensor<?x?x?xi8>
}
