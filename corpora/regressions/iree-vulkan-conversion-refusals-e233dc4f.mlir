// ConvertToSPIRV has no pattern for ctlz of i1, among other narrow ops
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "failed to legalize operation 'math.ctlz'"
// difftest-blame: "iree:ConvertToSPIRV"
// difftest-root: "iree:ConvertToSPIRV lacks patterns"
// difftest-cell: {"label": "iree:vulkan", "backend": "iree:vulkan,ints=emulated,storage=bytes", "pipeline": "source", "passes": [], "junk": 901943132180}
// difftest-builds: {"iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-right: ["iree:llvm-cpu,storage=bytes / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "vulkan": "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 210, "index": 20, "options": ["-b", "iree:vulkan", "--types=i1,i8,i16,i32"]}
// difftest-upstream: "no report found"
// difftest-counted: false
// difftest-found: "2026-12-25"
// difftest-run: {"args": [0], "expect": [1]}
func.func @main(%arg0: i1) -> i1 {
  %0 = math.ctlz %arg0 : i1
  return %0 : i1
}
