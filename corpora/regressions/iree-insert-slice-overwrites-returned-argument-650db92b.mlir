// [Stream] tensor.insert_slice overwrites an argument that is also returned
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "iree:frontend"
// difftest-cause: "a wrong value from vector.insert_strided_slice at machine width"
// difftest-cell: {"label": "iree:llvm-cpu", "backend": "iree:llvm-cpu,cpu=znver3,storage=bytes", "pipeline": "source", "passes": [], "junk": 94489280626}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "wrong", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-observed: [[0, 0], [0, 0]]
// difftest-right: []
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 22, "index": 114, "options": ["-b", "iree:llvm-cpu", "--types=i1,i2,i4,i8"]}
// difftest-upstream: "probably https://github.com/iree-org/iree/issues/16168"
// difftest-found: "2026-12-25"
// difftest-analysis: "`--compile-to=stream` shows a `stream.cmd.copy` straight into the buffer imported from `%arg1`, and then `util.return %arg1, %4`. So the caller's input is overwritten too, though it is not marked as an output. Probably the export of the unchanged import is folded to the buffer view, after which the update looks like the last use and keeps no copy. (This analysis is model-labelled.)"
// difftest-related: "https://github.com/iree-org/iree/issues/16168 is about such aliasing and is closed, though a later comment there shows it with `linalg.matmul`. This case still fails, and needs no dispatch."
// difftest-run: {"args": [[0], [1, 0]], "expect": [[1, 0], [0, 0]]}
func.func @main(%arg0: vector<1xi8>, %arg1: vector<2xi8>) -> (vector<2xi8>, vector<2xi8>) {
  %0 = vector.insert_strided_slice %arg0, %arg1 {offsets = [0], strides = [1]} : vector<1xi8> into vector<2xi8>
  return %arg1, %0 : vector<2xi8>, vector<2xi8>
}
