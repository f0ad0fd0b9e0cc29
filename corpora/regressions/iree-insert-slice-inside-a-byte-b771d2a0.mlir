// tensor.insert_slice of i2 at an offset inside a byte is written at the start of that byte; IREE lists such updates as not implemented
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "iree:frontend"
// difftest-cause: "a wrong value from vector.insert_strided_slice at odd width"
// difftest-cell: {"label": "iree:llvm-cpu", "backend": "iree:llvm-cpu,cpu=znver3,storage=packed", "pipeline": "source", "passes": [], "junk": 94489280577}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "cannot tell", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-observed: [[0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0]]
// difftest-right: []
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 22, "index": 65, "options": ["-b", "iree:llvm-cpu", "--types=i1,i2,i4,i8"]}
// difftest-upstream: "https://github.com/iree-org/iree/issues/16250"
// difftest-found: "2026-12-25"
// difftest-analysis: "`--compile-to=stream` shows the op as a `stream.cmd.copy` of one byte to byte offset 1. Element 7 starts at bit 14, which was rounded down. `calculateStorageElementOffsetInBytes` divides without a check, and has a TODO about that. The way that arguments are passed plays no part: with i4 only inside a function on i8, offset 1 is wrong and offset 2 is right. A right result needs the emulation that is not written yet, so this is a missing feature. (This analysis is model-labelled.)"
// difftest-related: "That issue lists `stream.tensor.update` on sub-byte types among the ops that are undefined until they are emulated. It speaks of dynamic cases, and this is a static one that compiles without a diagnostic."
// difftest-counted: false
// difftest-run: {"args": [[0, 0, 0, 1], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0]]}
func.func @main(%arg0: vector<4xi2>, %arg1: vector<12xi2>) -> vector<12xi2> {
  %0 = vector.insert_strided_slice %arg0, %arg1 {offsets = [7], strides = [1]} : vector<4xi2> into vector<12xi2>
  return %0 : vector<12xi2>
}
