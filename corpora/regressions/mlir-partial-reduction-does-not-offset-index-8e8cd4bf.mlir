// Tiling a reduction into partial results does not add the tile's offset to linalg.index
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=transform.structured.tile_reduction_using_for{sizes=2},via=reference", "pipeline": "source", "passes": [], "junk": 433791697587}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "cannot tell"}
// difftest-message: "wrong values after transform.structured.tile_reduction_using_for"
// difftest-blame: "mlir:transform.structured.tile_reduction_using_for"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [1]
// difftest-learned-timeout: 2.8
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 691, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/188261"
// difftest-analysis: "`tileToPartialReduction` clones the body for each tile but does not call `offsetIndices`, as ordinary tiling does. The indices 0, 1 and 2 become 0, 1 and 0. (This analysis is model-labelled.)"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/188261"
// difftest-run: {"args": [[0, 0, 0], 0], "expect": [3]}
func.func @main(%arg0: tensor<3xindex>, %arg1: tensor<index>) -> tensor<index> {
  %4 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%arg0 : tensor<3xindex>) outs(%arg1 : tensor<index>) {
  ^bb0(%0: index, %1: index):
    %2 = linalg.index 0 : index
    %3 = arith.addi %2, %1 : index
    linalg.yield %3 : index
  } -> tensor<index>
  return %4 : tensor<index>
}
