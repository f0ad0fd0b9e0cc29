// transform.structured.split_reduction makes invalid IR if a parallel dimension is dynamic, where it should refuse
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=transform.structured.split_reduction{sizes=1 factor=3},via=reference", "pipeline": "source", "passes": [], "junk": 433791697069}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "cannot tell"}
// difftest-message: "'tensor.empty' op incorrect number of dynamic sizes, has 0, expected 1"
// difftest-blame: "mlir:transform.structured.split_reduction"
// difftest-root: "mlir:transform.structured.split_reduction: an op incorrect number of dynamic sizes, has N, expected N"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'tensor.empty' op incorrect number of dynamic sizes, has N, expected N"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 2.1
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 173, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "`splitReduction` handles static shapes alone, and checks only the reduction's. It is not counted, since dynamic shapes are not implemented there. (This analysis is model-labelled.)"
// difftest-counted: false
// difftest-run: {"args": [[[0], [0], [0]], [0], 1], "expect": [[3]]}
func.func @main(%arg0: tensor<3x?xi8>, %arg1: tensor<?xi8>, %arg2: i8) -> tensor<?xi8> {
  %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>], iterator_types = ["reduction", "parallel"]} ins(%arg0 : tensor<3x?xi8>) outs(%arg1 : tensor<?xi8>) {
  ^bb0(%0: i8, %1: i8):
    %2 = arith.addi %1, %arg2 : i8
    linalg.yield %2 : i8
  } -> tensor<?xi8>
  return %3 : tensor<?xi8>
}
