// With emulated i16, right SPIR-V accesses a whole word of a 2-byte result, which stays unwritten, though the software driver may be the cause
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "iree:vulkan/emulated-ints"
// difftest-cause: "a wrong value from arith.extui at machine width"
// difftest-cell: {"label": "iree:vulkan", "backend": "iree:vulkan,storage=bytes,ints=emulated", "pipeline": "source", "passes": [], "junk": 901943132160}
// difftest-builds: {"iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-observed: [-23131]
// difftest-right: ["iree:llvm-cpu / source", "iree:vulkan,ints=native / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "vulkan": "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 210, "index": 0, "options": ["-b", "iree:vulkan", "--types=i1,i8,i16,i32"]}
// difftest-upstream: "perhaps https://github.com/iree-org/iree/issues/2022"
// difftest-counted: false
// difftest-found: "2026-12-25"
// difftest-run: {"args": [0], "expect": [0]}
func.func @main(%arg0: i8) -> i16 {
  %0 = arith.extui %arg0 : i8 to i16
  return %0 : i16
}
