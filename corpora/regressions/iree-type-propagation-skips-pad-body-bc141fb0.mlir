// TypePropagation widens a tensor.pad of i1 to i8, and leaves its body yielding i1; such a pad is refused at i8 too
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "iree:llvm-cpu,cpu=generic,storage=bytes", "backend": "iree:llvm-cpu,cpu=generic,storage=bytes", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "wrong", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-message: "'tensor.pad' op expected yield type to match shape element type"
// difftest-blame: "iree:TypePropagation"
// difftest-timeout: 60.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'tensor.pad' op expected yield type to match shape element type"}}
// difftest-learned-timeout: 25.9
// difftest-right: []
// difftest-versions: {"iree-compile": "3.14.0rc20261115", "commit": "5332c68297a6", "assertions": "off", "iree-base-runtime": "3.14.0", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "The pass changes the operand and result types, and moves the region over unchanged. Only a pad whose value depends on its position gets this far: with a constant value, a pad of i1 is right. The same function on i8 is refused on `llvm-cpu` and `vmvx` with \"failed to tile operation\", so IREE lacks this kind of pad, and mending the pass would not make it compile. (This analysis is model-labelled.)"
// difftest-counted: false
// difftest-run: {"args": [[1]], "expect": [[1, 1]]}
func.func @main(%arg0: tensor<1xi1>) -> tensor<2xi1> {
  %2 = tensor.pad %arg0 low[0] high[1] {
  ^bb0(%0: index):
    %1 = arith.index_castui %0 : index to i1
    tensor.yield %1 : i1
  } : tensor<1xi1> to tensor<2xi1>
  return %2 : tensor<2xi1>
}
