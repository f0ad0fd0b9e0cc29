// For Vulkan, an extension and a tosa.sub on dynamic tensors ask for 2^55 bytes of shared memory; probably VMVX's allocation again
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "function '@name' uses 36028797018963964 bytes of shared memory; exceeded the limit of 16384 bytes"
// difftest-blame: "iree:GPUCheckResourceUsage"
// difftest-cell: {"label": "iree:vulkan", "backend": "iree:vulkan,ints=native,storage=bytes", "pipeline": "source", "passes": [], "junk": 901943132166}
// difftest-builds: {"iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-right: ["iree:llvm-cpu,storage=bytes / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "vulkan": "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 210, "index": 6, "options": ["-b", "iree:vulkan", "--types=i1,i8,i16,i32"]}
// difftest-upstream: "no report found"
// difftest-counted: false
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[0], [0]], "expect": [[0]]}
func.func @main(%arg0: tensor<?xi8>, %arg1: tensor<?xi32>) -> tensor<?xi32> {
  %0 = arith.extui %arg0 : tensor<?xi8> to tensor<?xi32>
  %1 = tosa.sub %arg1, %0 : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  return %1 : tensor<?xi32>
}
