// Vectorising a tensor.extract in a generic with no loops makes a gather with a scalar index
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(linalg-fold-unit-extent-dims)+transform.structured.vectorize_children_and_apply_patterns,via=reference", "pipeline": "source", "passes": [], "junk": 433791697262}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "right"}
// difftest-message: "'vector.gather' op operand #2 must be vector of integer or index values, but got 'index'"
// difftest-blame: "mlir:transform.structured.vectorize_children_and_apply_patterns"
// difftest-root: "mlir:transform.structured.vectorize_children_and_apply_patterns: an op operand #N must be vector of integer or index values, but got 'index'"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'vector.gather' op operand #N must be vector of integer or index values, but got 'index'"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 2.8
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 366, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/187085"
// difftest-analysis: "`getTensorExtractMemoryAccessPattern` takes every result that is not 1-D for a gather, but with no loops the index is not a vector. `--linalg-fold-unit-extent-dims` makes such generics. (This analysis is model-labelled.)"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/187085"
// difftest-run: {"args": [[-48], [8], 0], "expect": [[8]]}
func.func @main(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>, %arg2: index) -> tensor<1xi8> {
  %2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%arg0 : tensor<1xi8>) {
  ^bb0(%0: i8):
    %1 = tensor.extract %arg1[%arg2] : tensor<1xi8>
    linalg.yield %1 : i8
  } -> tensor<1xi8>
  return %2 : tensor<1xi8>
}
