// [Codegen] TypePropagation turns the or in an i1 linalg.matmul into an i8 add, so true and true give 2
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:llvm-cpu,cpu=generic,storage=bytes", "backend": "iree:llvm-cpu,cpu=generic,storage=bytes", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "wrong", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "iree:frontend"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"on_source": true}
// difftest-observed: [[[2]]]
// difftest-learned-timeout: 15.4
// difftest-right: []
// difftest-versions: {"iree-compile": "3.14.0rc20261115", "commit": "5332c68297a6", "assertions": "off", "iree-base-runtime": "3.14.0", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/iree-org/iree/issues/13493"
// difftest-analysis: "The body of a matmul of i1 is `andi` and `ori`. The IR around `TypePropagation` shows it rebuilt as a matmul of i8, whose body is `muli` and `addi`. The sum is stored as it is, and an even sum is false to any dispatch that loads it, since that keeps the low bit. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[1]], [[1]], [[1]]], "expect": [[[1]]]}
func.func @main(%arg0: tensor<1x1xi1>, %arg1: tensor<1x1xi1>, %arg2: tensor<1x1xi1>) -> tensor<1x1xi1> {
  %0 = linalg.matmul ins(%arg0, %arg1 : tensor<1x1xi1>, tensor<1x1xi1>) outs(%arg2 : tensor<1x1xi1>) -> tensor<1x1xi1>
  return %0 : tensor<1x1xi1>
}
