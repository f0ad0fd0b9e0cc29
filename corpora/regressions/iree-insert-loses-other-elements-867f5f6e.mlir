// [Stream] tensor.insert into a 2-D tensor also overwrites the elements after it
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:llvm-cpu,cpu=generic", "backend": "iree:llvm-cpu,cpu=generic,storage=bytes", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "wrong", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "iree:frontend"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"on_source": true}
// difftest-observed: [[[7, 7], [7, 4]]]
// difftest-learned-timeout: 18.4
// difftest-right: []
// difftest-versions: {"iree-compile": "3.14.0rc20261115", "commit": "5332c68297a6", "assertions": "off", "iree-base-runtime": "3.14.0", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-27"
// difftest-analysis: "The `flow.tensor.store` becomes a `stream.tensor.fill` with lengths `[1, 1]`. `EncodeTensorFillOp` seems to take the byte length to be the offset of the element at those indices, which is a row and one element more. That fits what is overwritten: 3 elements here, and 4 in a `3x3` tensor. A 1-D tensor is right. (This analysis is model-labelled.)"
// difftest-upstream: "no report found"
// difftest-run: {"args": [[[1, 2], [3, 4]]], "expect": [[[7, 2], [3, 4]]]}
func.func @main(%arg0: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %0 = arith.constant 7 : i32
  %1 = arith.constant 0 : index
  %2 = tensor.insert %0 into %arg0[%1, %1] : tensor<2x2xi32>
  return %2 : tensor<2x2xi32>
}
