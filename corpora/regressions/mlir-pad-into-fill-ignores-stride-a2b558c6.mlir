// [mlir][linalg] FoldInsertPadIntoFill does not scale the low padding by the stride of the tensor.insert_slice
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=canonicalize,via=reference", "pipeline": "source", "passes": [], "junk": 4294967301}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after canonicalize"
// difftest-blame: "mlir:canonicalize"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"rewrite": "FoldInsertPadIntoFill", "folder": "mlir:folder", "on_source": true}
// difftest-observed: [[0, 1, 0]]
// difftest-learned-timeout: 2.3
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 5, "options": ["-b", "mlir:explore", "--seeds=examples/seeds/pad-into-fill.mlir"], "mutant_of": ["examples/seeds/pad-into-fill.mlir:3 @pad_into_fill"], "digest": "4305321dc869"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "The pattern drops the `tensor.pad` and inserts its source at `offset + low`, with the old strides. The source's first element belongs at `offset + low * stride`, which is 2 here, and not 1. (This analysis is model-labelled.)"
// difftest-run: {"args": [0, [0, 0, 0], [1]], "expect": [[0, 0, 1]]}
func.func @main(%arg0: i8, %arg1: tensor<3xi8>, %arg2: tensor<1xi8>) -> tensor<3xi8> {
  %0 = linalg.fill ins(%arg0 : i8) outs(%arg1 : tensor<3xi8>) -> tensor<3xi8>
  %2 = tensor.pad %arg2 low[1] high[0] {
  ^bb0(%1: index):
    tensor.yield %arg0 : i8
  } : tensor<1xi8> to tensor<2xi8>
  %3 = tensor.insert_slice %2 into %0[0] [2] [2] : tensor<2xi8> into tensor<3xi8>
  return %3 : tensor<3xi8>
}
