// --linalg-specialize-generic-ops makes a matmul of muli and addi on i1, whose sum is then an or
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(linalg-specialize-generic-ops),via=reference", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "right"}
// difftest-message: "wrong values after linalg-specialize-generic-ops"
// difftest-blame: "mlir:linalg-specialize-generic-ops"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[[1]]]
// difftest-learned-timeout: 5.3
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/198235"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/201300"
// difftest-analysis: "On `i1`, `arith.addi` is an exclusive or, but the body of `linalg.matmul` adds with `arith.ori`. So 1 * 1 + 1 becomes 1 and not 0. The match must exclude `i1`, or ask for `andi` and `ori` there. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[1]], [[1]], [[1]]], "expect": [[[0]]]}
func.func @main(%arg0: tensor<1x1xi1>, %arg1: tensor<1x1xi1>, %arg2: tensor<1x1xi1>) -> tensor<1x1xi1> {
  %5 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<1x1xi1>, tensor<1x1xi1>) outs(%arg2 : tensor<1x1xi1>) {
  ^bb0(%0: i1, %1: i1, %2: i1):
    %3 = arith.muli %1, %0 : i1
    %4 = arith.addi %3, %2 : i1
    linalg.yield %4 : i1
  } -> tensor<1x1xi1>
  return %5 : tensor<1x1xi1>
}
