// ExpandTensorShapes makes an invalid arith.select when the condition is a dynamic tensor
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "'arith.select' op failed to verify that condition is signless i1 or has matching shape"
// difftest-blame: "iree:ExpandTensorShapes"
// difftest-cell: {"label": "iree:llvm-cpu", "backend": "iree:llvm-cpu,cpu=znver3,storage=bytes", "pipeline": "source", "passes": [], "junk": 94489280550}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "cannot tell", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-right: []
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 22, "index": 38, "options": ["-b", "iree:llvm-cpu", "--types=i1,i2,i4,i8"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "The pass selects each dynamic dimension with the op's own condition, which gives the `select` of `(tensor<?xi1>, index, index)` in the error. That fits only a scalar condition. With a tensor condition the op is elementwise, and its operands' dimensions are equal. (This analysis is model-labelled.)"
// difftest-run: {"args": [[0], [0], [0]], "expect": [[0]]}
func.func @main(%arg0: tensor<?xi1>, %arg1: tensor<?xi8>, %arg2: tensor<?xi8>) -> tensor<?xi8> {
  %0 = arith.select %arg0, %arg1, %arg2 : tensor<?xi1>, tensor<?xi8>
  return %0 : tensor<?xi8>
}
