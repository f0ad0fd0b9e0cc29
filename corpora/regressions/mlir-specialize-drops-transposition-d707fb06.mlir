// --linalg-specialize-generic-ops makes a plain matmul of a generic with a transposed operand
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(linalg-specialize-generic-ops),via=reference", "pipeline": "source", "passes": [], "junk": 55834575003}
// difftest-builds: {"mlir-opt 19.1.7": "right", "mlir-opt 21.1.8": "right", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "right"}
// difftest-message: "wrong values after linalg-specialize-generic-ops"
// difftest-blame: "mlir:linalg-specialize-generic-ops"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[[1, 0]]]
// difftest-learned-timeout: 4.6
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/181387"
// difftest-analysis: "The pass recognises the transposed operand, but builds `linalg.matmul` with the default indexing maps. A square operand gives wrong values, and any other gives invalid IR. (This analysis is model-labelled.)"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/181387"
// difftest-run: {"args": [[[0, 1]], [[0, 0], [1, 0]], [[0, 0]]], "expect": [[[0, 0]]]}
func.func @main(%arg0: tensor<1x2xi8>, %arg1: tensor<2x2xi8>, %arg2: tensor<1x2xi8>) -> tensor<1x2xi8> {
  %5 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<1x2xi8>, tensor<2x2xi8>) outs(%arg2 : tensor<1x2xi8>) {
  ^bb0(%0: i8, %1: i8, %2: i8):
    %3 = arith.muli %0, %1 : i8
    %4 = arith.addi %3, %2 : i8
    linalg.yield %4 : i8
  } -> tensor<1x2xi8>
  return %5 : tensor<1x2xi8>
}

// -----

// The same with an operand that is not square, which gives invalid IR
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(linalg-generalize-named-ops)+func.func(linalg-specialize-generic-ops),via=reference", "pipeline": "source", "passes": [], "junk": 433791696969}
// difftest-builds: {"mlir-opt 19.1.7": "cannot tell", "mlir-opt 21.1.8": "right", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "right"}
// difftest-message: "'linalg.matmul' op inferred input/output operand #1 has shape's dimension #0 to be 2, but found 1"
// difftest-blame: "mlir:linalg-specialize-generic-ops"
// difftest-root: "mlir:linalg-specialize-generic-ops: an op inferred operand #N has shape's dimension #N to be N, but found N"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'linalg.matmul' op inferred operand #N has shape's dimension #N to be N, but found N"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 1.9
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 73, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-run: {"args": [[[-101, -1]], [[127]], [[-127], [8]]], "expect": [[[102], [-119]]]}
func.func @main(%arg0: tensor<1x2xi8>, %arg1: tensor<1x1xi8>, %arg2: tensor<2x1xi8>) -> tensor<2x1xi8> {
  %0 = linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>] ins(%arg0, %arg1 : tensor<1x2xi8>, tensor<1x1xi8>) outs(%arg2 : tensor<2x1xi8>) -> tensor<2x1xi8>
  return %0 : tensor<2x1xi8>
}
