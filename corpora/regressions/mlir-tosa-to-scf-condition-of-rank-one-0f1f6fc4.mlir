// --tosa-to-scf makes an invalid tensor.extract for a tosa.cond_if whose condition is tensor<1xi1>
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 4294967604}
// difftest-builds: {"mlir-opt 19.1.7": "cannot tell", "mlir-opt 21.1.8": "cannot tell", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "'tensor.extract' op incorrect number of indices for extract_element"
// difftest-blame: "mlir:tosa-to-scf"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'tensor.extract' op incorrect number of indices for extract_element"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 3.9
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-27"
// difftest-origin: {"seed": 1, "index": 308, "options": ["-b", "mlir:plain", "--ops=structured"]}
// difftest-analysis: "The verifier accepts a condition of any rank that has one element, but the lowering extracts it with no indices, which fits rank 0 alone. It should pass a zero for each dimension. `tosa.while_loop` has the same fault. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["wrong", "`iree-opt --iree-tosa-input-transformation-pipeline`, given the generic form, stops with the same error."]}
// difftest-related: "https://github.com/llvm/llvm-project/pull/149791 says that the condition may have any rank, as long as it has one element."
// difftest-upstream: "no report found"
// difftest-run: {"args": [[1], [8], [-1]], "expect": [[8]]}
func.func @main(%arg0: tensor<1xi1>, %arg1: tensor<1xi8>, %arg2: tensor<1xi8>) -> tensor<1xi8> {
  %4 = tosa.cond_if %arg0 (%0 = %arg1, %1 = %arg2) : tensor<1xi1> (tensor<1xi8>, tensor<1xi8>) -> (tensor<1xi8>) {
  ^bb0(%0: tensor<1xi8>, %1: tensor<1xi8>):
    tosa.yield %0 : tensor<1xi8>
  } else {
  ^bb0(%2: tensor<1xi8>, %3: tensor<1xi8>):
    tosa.yield %3 : tensor<1xi8>
  }
  return %4 : tensor<1xi8>
}
