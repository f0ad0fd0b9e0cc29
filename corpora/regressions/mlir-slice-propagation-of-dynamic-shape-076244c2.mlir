// Pushing an extract_slice through a generic makes a tensor.empty of dynamic shape with no size
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(test-linalg-data-layout-propagation),via=reference", "pipeline": "source", "passes": [], "junk": 433791697019}
// difftest-builds: {"mlir-opt 19.1.7": "right", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "'tensor.empty' op incorrect number of dynamic sizes, has 0, expected 1"
// difftest-blame: "mlir:test-linalg-data-layout-propagation"
// difftest-root: "mlir:test-linalg-data-layout-propagation: an op incorrect number of dynamic sizes, has N, expected N"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'tensor.empty' op incorrect number of dynamic sizes, has N, expected N"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 2.4
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 123, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-upstream: "not searched"
// difftest-analysis: "The new destination is built from its type alone. It is not counted, since a dynamic result may simply not be implemented there. (This analysis is model-labelled.)"
// difftest-counted: false
// difftest-run: {"args": [[[0], [0]], 1, [[0]]], "expect": [[[0]]]}
func.func @main(%arg0: tensor<2x?xi8>, %arg1: index, %arg2: tensor<?x1xi8>) -> tensor<?x1xi8> {
  %0 = tensor.extract_slice %arg0[0, 0] [1, %arg1] [1, 1] : tensor<2x?xi8> to tensor<1x?xi8>
  %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%0 : tensor<1x?xi8>) outs(%arg2 : tensor<?x1xi8>) {
  ^bb0(%1: i8, %2: i8):
    linalg.yield %1 : i8
  } -> tensor<?x1xi8>
  return %3 : tensor<?x1xi8>
}
