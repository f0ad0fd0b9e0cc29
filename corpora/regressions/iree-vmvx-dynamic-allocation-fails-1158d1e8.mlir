// A dynamic temporary becomes an alloca of 2^53 - 1 elements, and the call fails with RESOURCE_EXHAUSTED
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "runtime: RESOURCE_EXHAUSTED; libc allocator failed the request"
// difftest-blame: "iree:vmvx"
// difftest-cell: {"label": "iree:vmvx", "backend": "iree:vmvx,storage=bytes", "pipeline": "source", "passes": [], "junk": 98784247824}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "cannot tell", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-right: ["iree:llvm-cpu,storage=bytes / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 23, "index": 16, "options": ["-b", "iree:vmvx"]}
// difftest-upstream: "https://github.com/iree-org/iree/issues/24483"
// difftest-found: "2026-12-25"
// difftest-analysis: "The broadcast that TOSA's lowering adds for a dimension of 1 is fused with the `extui`, and that dispatch keeps a dynamic `tensor.empty` between its two `linalg.generic`s. Straight after `iree-codegen-iree-comprehensive-bufferize` it is `memref.alloca() : memref<9007199254740991xi32>`. That size is the trivial upper bound of an `index`, so it probably comes from `hoistOneStaticallyBoundAllocation`, as in the issue. (This analysis is model-labelled.)"
// difftest-related: "That issue is about `llvm-cpu`. This shows the same bound on `vmvx`, from two elementwise ops and no flags."
// difftest-run: {"args": [[0], [0]], "expect": [[0]]}
func.func @main(%arg0: tensor<?xi8>, %arg1: tensor<?xi32>) -> tensor<?xi32> {
  %0 = arith.extui %arg0 : tensor<?xi8> to tensor<?xi32>
  %1 = tosa.minimum %arg1, %0 : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  return %1 : tensor<?xi32>
}
