// BreakDownVectorBitCast makes an invalid vector.bitcast if the result has fewer lanes than there are slices
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(test-vector-break-down-bitcast),via=reference", "pipeline": "source", "passes": [], "junk": 433791697685}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "'vector.bitcast' op source/result bitwidth of the minor 1-D vectors must be equal"
// difftest-blame: "mlir:test-vector-break-down-bitcast"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'vector.bitcast' op bitwidth of the minor N-D vectors must be equal"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 2.7
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 789, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "The pattern cuts the source into as many slices as there are source lanes in a result lane, here 4, and does not check that the result's 2 lanes can be shared among them. The pass is the test driver of `populateBreakDownVectorBitCastOpPatterns`. (This analysis is model-labelled.)"
// difftest-related: "https://github.com/llvm/llvm-project/issues/206090 is an assertion in the same pattern, for lane counts that do not divide."
// difftest-run: {"args": [[-110, 82, -104, 86, 100, -29, 58, -97]], "expect": [[1452823186, -1623530652]]}
// difftest-indirect: {"iree-opt 24.0.0git": ["wrong", "`iree-opt --pass-pipeline='builtin.module(func.func(iree-spirv-breakdown-large-vector))'` applies the same pattern, and gives the same error."]}
func.func @main(%arg0: vector<8xi8>) -> vector<2xi32> {
  %0 = vector.bitcast %arg0 : vector<8xi8> to vector<2xi32>
  return %0 : vector<2xi32>
}
