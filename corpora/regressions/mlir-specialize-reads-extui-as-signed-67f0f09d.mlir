// --linalg-specialize-generic-ops makes a signed matmul of a generic that zero-extends
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(linalg-generalize-named-ops)+func.func(linalg-specialize-generic-ops),via=reference", "pipeline": "source", "passes": [], "junk": 433791696979}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "right"}
// difftest-message: "wrong values after linalg-specialize-generic-ops"
// difftest-blame: "mlir:linalg-specialize-generic-ops"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[[-128]]]
// difftest-learned-timeout: 3.0
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 83, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/174517"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/174757"
// difftest-analysis: "The match looks through any cast in the body, and the new `linalg.matmul` gets the default `cast_signed`. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[1]], [[-128]], [[0]]], "expect": [[[128]]]}
func.func @main(%arg0: tensor<1x1xi8>, %arg1: tensor<1x1xi8>, %arg2: tensor<1x1xi16>) -> tensor<1x1xi16> {
  %0 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%arg0, %arg1 : tensor<1x1xi8>, tensor<1x1xi8>) outs(%arg2 : tensor<1x1xi16>) -> tensor<1x1xi16>
  return %0 : tensor<1x1xi16>
}

// -----

// linalg-specialize-generic-ops makes a signed matmul of a generic that zero-extends; from a report, not from a campaign
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:custom", "backend": "mlir:custom,passes=func.func(linalg-specialize-generic-ops)", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "right"}
// difftest-message: "wrong values after linalg-specialize-generic-ops"
// difftest-blame: "mlir:linalg-specialize-generic-ops"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[[-128]]]
// difftest-learned-timeout: 16.6
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-counted: false
// difftest-found: "2026-12-27"
// difftest-run: {"args": [[[-128]], [[1]], [[0]]], "expect": [[[128]]]}
func.func @main(%arg0: tensor<1x1xi8>, %arg1: tensor<1x1xi8>, %arg2: tensor<1x1xi16>) -> tensor<1x1xi16> {
  %7 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<1x1xi8>, tensor<1x1xi8>) outs(%arg2 : tensor<1x1xi16>) {
  ^bb0(%0: i8, %1: i8, %2: i16):
    %3 = arith.extui %0 : i8 to i16
    %4 = arith.extui %1 : i8 to i16
    %5 = arith.muli %3, %4 : i16
    %6 = arith.addi %2, %5 : i16
    linalg.yield %6 : i16
  } -> tensor<1x1xi16>
  return %7 : tensor<1x1xi16>
}
