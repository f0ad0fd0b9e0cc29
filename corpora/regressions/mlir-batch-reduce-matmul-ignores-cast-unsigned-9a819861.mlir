// linalg.batch_reduce_matmul ignores cast = cast_unsigned, and sign-extends its operands
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 4294970387}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "mlir:convert-linalg-to-loops"
// difftest-timeout: 60.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "llvm:constant-folder", "on_source": true}
// difftest-observed: [[[-128]]]
// difftest-learned-timeout: 3.7
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 3091, "options": ["-b", "mlir:plain", "--ops=structured"]}
// difftest-found: "2026-12-27"
// difftest-analysis: "The generic form has `arith.extsi` where `cast_unsigned` asks for `arith.extui`. The pass only prints the body that the op was given when it was parsed, so the fault is in `BatchReduceMatmulOp::regionBuilder`, which does not read the `cast` attribute. Every lowering of the op is affected. (This analysis is model-labelled.)"
// difftest-upstream: "no report found"
// difftest-run: {"args": [[[[1]]], [[[-128]]], [[0]]], "expect": [[[128]]]}
func.func @main(%arg0: tensor<1x1x1xi16>, %arg1: tensor<1x1x1xi8>, %arg2: tensor<1x1xi16>) -> tensor<1x1xi16> {
  %0 = linalg.batch_reduce_matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%arg0, %arg1 : tensor<1x1x1xi16>, tensor<1x1x1xi8>) outs(%arg2 : tensor<1x1xi16>) -> tensor<1x1xi16>
  return %0 : tensor<1x1xi16>
}
