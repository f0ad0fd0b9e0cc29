// --flatten-memref makes a memref.alloc of dynamic size with no size operand
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=one-shot-bufferize{bufferize-function-boundaries=true function-boundary-type-conversion=identity-layout-map allow-return-allocs-from-loops=true}+func.func(flatten-memref),via=reference", "pipeline": "source", "passes": [], "junk": 51539607683}
// difftest-builds: {"mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "cannot tell"}
// difftest-message: "'memref.alloc' op incorrect number of dynamic sizes, has 0, expected 1"
// difftest-blame: "mlir:flatten-memref"
// difftest-root: "mlir:flatten-memref: an op incorrect number of dynamic sizes, has N, expected N"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'memref.alloc' op incorrect number of dynamic sizes, has N, expected N"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 4.8
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 12, "index": 131, "options": ["-b", "mlir:explore"]}
// difftest-upstream: "perhaps https://github.com/llvm/llvm-project/pull/188980"
// difftest-analysis: "The pattern for `memref.alloc` builds the flat allocation from its type alone, and does not pass the product of the sizes. (This analysis is model-labelled.)"
// difftest-run: {"args": [1, 0], "expect": [[[0]]]}
func.func @main(%arg0: index, %arg1: i8) -> tensor<?x1xi8> {
  %0 = tensor.empty(%arg0) : tensor<?x1xi8>
  %2 = linalg.generic {indexing_maps = [affine_map<() -> (0, 0)>], iterator_types = []} outs(%0 : tensor<?x1xi8>) {
  ^bb0(%1: i8):
    linalg.yield %arg1 : i8
  } -> tensor<?x1xi8>
  return %2 : tensor<?x1xi8>
}
