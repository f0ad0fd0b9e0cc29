// math.ctlz of an i8 counts the leading zeros of 32 bits
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "iree:vmvx"
// difftest-cause: "a wrong value from math.ctlz at machine width"
// difftest-cell: {"label": "iree:vmvx", "backend": "iree:vmvx,storage=bytes", "pipeline": "source", "passes": [], "junk": 90194313250}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "wrong", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-observed: [32]
// difftest-right: ["iree:llvm-cpu,storage=bytes / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 21, "index": 34, "options": ["-b", "iree:vmvx"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "`--compile-to=executable-targets` shows `vm.buffer.load.i8.s`, `vm.ctlz.i32` and `vm.buffer.store.i8`, with nothing that takes 24 off the count. The pattern in `MathToVM` chooses the op by the converted width. For 0, 64 and -128 the results are 32, 25 and 0. This differs from the missing extension of operands in `ArithToVM`: 0 is the same however it is extended. With an `extui` to i32 first, an `arith.shrui` of -128 is right, while its count is 24 and not 0. (This analysis is model-labelled.)"
// difftest-run: {"args": [0], "expect": [8]}
func.func @main(%arg0: i8) -> i8 {
  %0 = math.ctlz %arg0 : i8
  return %0 : i8
}
