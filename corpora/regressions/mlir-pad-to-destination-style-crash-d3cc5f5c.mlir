// rewrite_in_destination_passing_style crashes on a tensor.pad whose dynamic size folds to a constant
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=transform.structured.rewrite_in_destination_passing_style,via=reference", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "right", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "SIGSEGV in mlir::TypeRange::dereference_iterator in mlir::linalg::FillOp::create in mlir::linalg::rewriteInDestinationPassingStyle"
// difftest-blame: "mlir:transform.structured.rewrite_in_destination_passing_style"
// difftest-root: "crash in mlir::TypeRange::dereference_iterator in mlir::linalg::FillOp::create"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "ending": "SIGSEGV", "function": "mlir::TypeRange::dereference_iterator"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 5.3
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "With a padding that is really dynamic the rewrite works. Here the result's size is reified as an attribute, and is probably cast to a `Value` all the same, so the new `tensor.empty` is broken. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[[[1]]]]], "expect": [[[[[1]]]]]}
func.func @main(%arg0: tensor<1x1x1x1xi8>) -> tensor<?x1x1x1xi8> {
  %0 = arith.constant 0 : index
  %1 = arith.constant 0 : i8
  %6 = tensor.pad %arg0 low[%0, 0, 0, 0] high[0, 0, 0, 0] {
  ^bb0(%2: index, %3: index, %4: index, %5: index):
    tensor.yield %1 : i8
  } : tensor<1x1x1x1xi8> to tensor<?x1x1x1xi8>
  return %6 : tensor<?x1x1x1xi8>
}
