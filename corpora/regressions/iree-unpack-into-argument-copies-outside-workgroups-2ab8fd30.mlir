// linalg.unpack whose destination is a function argument fails workgroup distribution verification
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "iree:explore", "backend": "iree:llvm-cpu,cpu=generic,storage=packed", "pipeline": "source", "passes": [], "junk": 8589934623}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "wrong", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-message: "'linalg.generic' op write affecting operations on global resources are restricted to workgroup distributed contexts."
// difftest-blame: "iree:VerifyWorkgroupDistribution"
// difftest-timeout: 120.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'linalg.generic' op write affecting operations on global resources are restricted to workgroup distributed contexts."}}
// difftest-learned-timeout: 28.3
// difftest-right: ["iree:vmvx / source"]
// difftest-versions: {"iree-compile": "3.14.0rc20261115", "commit": "5332c68297a6", "assertions": "off", "iree-base-runtime": "3.14.0", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 2, "index": 31, "options": ["-b", "iree:explore"]}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "The op overwrites all of its destination, but the dispatch still takes that as a read-only input, and the `scf.forall` has it as `shared_outs`. After bufferization there is a copy of it to an `alloca` before the loop, and one to the result after it. The second seems to be the write that the verifier refuses. With a `tensor.empty` as the destination, it compiles. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[[-81, -90], [-80, 99]]], [[-1, 1, -16]]], "expect": [[[-81, -90, -80]]]}
func.func @main(%arg0: tensor<1x2x2xi8>, %arg1: tensor<1x3xi8>) -> tensor<1x3xi8> {
  %0 = linalg.unpack %arg0 inner_dims_pos = [1] inner_tiles = [2] into %arg1 : tensor<1x2x2xi8> -> tensor<1x3xi8>
  return %0 : tensor<1x3xi8>
}
