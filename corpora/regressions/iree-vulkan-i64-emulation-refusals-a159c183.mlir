// SPIRVEmulateI64 has no pattern for divsi of i64, among other ops
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "failed to legalize operation 'arith.divsi' that was explicitly marked illegal"
// difftest-blame: "iree:SPIRVEmulateI64"
// difftest-root: "iree:SPIRVEmulateI64 lacks patterns"
// difftest-cell: {"label": "iree:vulkan", "backend": "iree:vulkan,ints=emulated,storage=packed", "pipeline": "source", "passes": [], "junk": 863288426497}
// difftest-builds: {"iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-right: ["iree:llvm-cpu,storage=packed / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "vulkan": "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 201, "index": 1, "options": ["-b", "iree:vulkan"]}
// difftest-upstream: "no report found"
// difftest-counted: false
// difftest-found: "2026-12-25"
// difftest-run: {"args": [0, 1], "expect": [0]}
func.func @main(%arg0: i64, %arg1: i64) -> i64 {
  %0 = arith.divsi %arg0, %arg1 : i64
  return %0 : i64
}
