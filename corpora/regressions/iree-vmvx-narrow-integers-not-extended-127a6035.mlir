// arith.shrui of an i8 shifts in copies of the sign bit; other narrow ops lack their extension too
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "iree:vmvx"
// difftest-cause: "a narrow op on operands that are extended the wrong way"
// difftest-cell: {"label": "iree:vmvx", "backend": "iree:vmvx,storage=packed", "pipeline": "source", "passes": [], "junk": 90194313235}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "wrong", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-observed: [-64]
// difftest-right: ["iree:llvm-cpu,storage=packed / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 21, "index": 19, "options": ["-b", "iree:vmvx"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "`--compile-to=executable-targets` shows `vm.buffer.load.i8.s` followed by `vm.shr.i32.u`. So the `i8` is held sign-extended in an `i32`, and bit 8 is shifted into the result. With an `extui` to i32 before the shift, the result is right. The patterns in `ArithToVM` choose the op by the converted width, so other ops that read the high bits are probably wrong too; a signed comparison of i8 loop bounds is. (This analysis is model-labelled.)"
// difftest-run: {"args": [-128, 1], "expect": [64]}
func.func @main(%arg0: i8, %arg1: i8) -> i8 {
  %0 = arith.shrui %arg0, %arg1 : i8
  return %0 : i8
}

// -----

// VMVX reads out of bounds in a tosa.table whose i8 input is a cast from i32
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "runtime: OUT_OF_RANGE; out-of-bounds access detected (offset=N, length=N, alignment=N, buffer length=N)"
// difftest-blame: "iree:vmvx"
// difftest-cell: {"label": "iree:vmvx", "backend": "iree:vmvx,storage=bytes", "pipeline": "source", "passes": [], "junk": 98784247846}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "wrong", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-right: ["iree:llvm-cpu,storage=bytes / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 23, "index": 38, "options": ["-b", "iree:vmvx"]}
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 128], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: tensor<25xi16>, %arg1: tensor<256xi8>) -> tensor<25xi8> {
  %0 = arith.trunci %arg0 : tensor<25xi16> to tensor<25xi8>
  %1 = tosa.table %0, %arg1 : (tensor<25xi8>, tensor<256xi8>) -> tensor<25xi8>
  return %1 : tensor<25xi8>
}

// -----

// VMVX does not wrap a sum of i1 before it extends it, so true + true extends to -1
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "iree:vmvx"
// difftest-cause: "a wrong value from arith.extsi at i1 width"
// difftest-cell: {"label": "iree:vmvx", "backend": "iree:vmvx,storage=bytes", "pipeline": "source", "passes": [], "junk": 3089683508625422}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "wrong", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-observed: [-1]
// difftest-right: ["iree:llvm-cpu / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 719373, "index": 14, "options": ["-b", "iree"]}
// difftest-found: "2026-12-25"
// difftest-run: {"args": [1, 1], "expect": [0]}
func.func @main(%arg0: i1, %arg1: i1) -> i8 {
  %0 = arith.addi %arg0, %arg1 : i1
  %1 = arith.extsi %0 : i1 to i8
  return %1 : i8
}

// -----

// The VM compares an i8 loop bound without extending it, so scf.for from 0 to -128 runs, on llvm-cpu too
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:explore", "backend": "iree:llvm-cpu,cpu=generic,storage=bytes", "pipeline": "source", "passes": [], "junk": 4294967308}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "wrong", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "iree:frontend"
// difftest-timeout: 120.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"on_source": true}
// difftest-observed: [0]
// difftest-learned-timeout: 29.2
// difftest-right: []
// difftest-versions: {"iree-compile": "3.14.0rc20261115", "commit": "5332c68297a6", "assertions": "off", "iree-base-runtime": "3.14.0", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 12, "options": ["-b", "iree:explore"]}
// difftest-found: "2026-12-31"
// difftest-analysis: "`--compile-to=vm` shows the bound read by `hal.buffer.load` of one byte, which gives 128, and then `vm.cmp.lt.i32.s`. The conversion to the VM holds an `i8` in an `i32` and does not extend it for the signed op. That is the cause of VMVX's wrong narrow ops, here in the host's code, which every target shares. (This analysis is model-labelled.)"
// difftest-run: {"args": [-128, 0], "expect": [-128]}
func.func @main(%arg0: i8, %arg1: i8) -> i8 {
  %0 = arith.constant 0 : i8
  %1 = arith.constant 1 : i8
  %4 = scf.for %2 = %0 to %arg0 step %1 iter_args(%3 = %arg0) -> (i8) : i8 {
    scf.yield %arg1 : i8
  }
  return %4 : i8
}
