// --affine-super-vectorize makes an invalid transfer_write of a store whose place does not vary with the loop
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=one-shot-bufferize{bufferize-function-boundaries=true function-boundary-type-conversion=identity-layout-map allow-return-allocs-from-loops=true}+func.func(convert-linalg-to-affine-loops)+func.func(affine-super-vectorize{virtual-vector-size=4}),via=reference", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "cannot tell"}
// difftest-message: "'vector.transfer_write' op should not have broadcast dimensions"
// difftest-blame: "mlir:affine-super-vectorize"
// difftest-root: "mlir:affine-super-vectorize: an op should not have broadcast dimensions"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'vector.transfer_write' op should not have broadcast dimensions"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 4.6
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/131135"
// difftest-analysis: "The store's permutation map has a constant result, which is a broadcast. Only reads may have one, so the pass should leave the loop alone. (This analysis is model-labelled.)"
// difftest-related: "https://github.com/llvm/llvm-project/pull/184618 describes the fix, and says that another change merged it first."
// difftest-indirect: {"iree-opt 24.0.0git": ["right", "Without the `alignment` attribute, whose syntax has changed, it leaves the loop alone."]}
// difftest-run: {"args": [[-48], [8]], "expect": [[8]]}
func.func @main(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>) -> tensor<1xi8> {
  %2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (0)>], iterator_types = ["reduction"]} ins(%arg0 : tensor<1xi8>) outs(%arg1 : tensor<1xi8>) {
  ^bb0(%0: i8, %1: i8):
    linalg.yield %1 : i8
  } -> tensor<1xi8>
  return %2 : tensor<1xi8>
}
