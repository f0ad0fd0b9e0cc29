// arith.extui from i4 to i8 does not mask off the other element of the byte
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "iree:vulkan"
// difftest-cause: "a wrong value from arith.extui at odd width"
// difftest-cell: {"label": "iree:vulkan", "backend": "iree:vulkan,ints=native,storage=bytes", "pipeline": "source", "passes": [], "junk": 863288426498}
// difftest-builds: {"iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-observed: [[16, 1]]
// difftest-right: ["iree:llvm-cpu,storage=bytes / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "vulkan": "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 201, "index": 2, "options": ["-b", "iree:vulkan"]}
// difftest-upstream: "perhaps https://github.com/iree-org/iree/issues/14634"
// difftest-found: "2026-12-25"
// difftest-analysis: "`--compile-to=executable-targets` shows `spirv.Load` of the byte, `spirv.ShiftRightArithmetic` by 0 or 4, `SConvert` to `i32`, `UConvert` to `i8` and the store. Nothing masks with 15, so the fault is in the SPIR-V and not in the driver. (This analysis is model-labelled.)"
// difftest-related: "https://github.com/iree-org/iree/issues/14634, which is closed, also had wrong values from an `extui` of `i4` on SPIR-V."
// difftest-run: {"args": [[0, 1]], "expect": [[0, 1]]}
func.func @main(%arg0: vector<2xi4>) -> vector<2xi8> {
  %0 = arith.extui %arg0 : vector<2xi4> to vector<2xi8>
  return %0 : vector<2xi8>
}
