// With data tiling, a matmul with an i24 operand is refused, as the operand's widened buffer has lost its encoding
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "iree:explore", "backend": "iree:llvm-cpu,cpu=generic,data-tiling=on,storage=bytes", "pipeline": "source", "passes": [], "junk": 8589934626}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "wrong", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-message: "failed to legalize unresolved source materialization from ('tensor<1x1xi32>') to ('tensor<1x1xi32, #iree_encoding.encoding<operand_index = 1 : index, op_type = matmul, element_types = [i16, i24, i16], user_indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iteration_sizes = [10, 1, 1]>>') that remained live after conv"
// difftest-blame: "iree:MaterializeDeviceEncoding"
// difftest-timeout: 120.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "failed to legalize unresolved source materialization from ('T') to ('tensor<NxNxiN, #iree_encoding.encoding<operand_index = N : index, op_type = matmul, element_types = [T, T, T], user_indexing_maps = [affine_map<(dN, dN, dN) -> (dN, dN)>, affine_map<(dN, dN, dN) -> (dN, dN)>, affine_map<(dN, dN, dN) -> (dN, dN)>], iteration_sizes = [N, N, N]>>') that remained live after conv"}}
// difftest-learned-timeout: 41.6
// difftest-right: []
// difftest-versions: {"iree-compile": "3.14.0rc20261115", "commit": "5332c68297a6", "assertions": "off", "iree-base-runtime": "3.14.0", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 2, "index": 34, "options": ["-b", "iree:explore"]}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-counted: false
// difftest-remarks: ["IREE's issue 17178 lists widths such as 24 as not yet supported."]
// difftest-analysis: "`EncodeDeviceTensors` widens the operand's binding to `tensor<1x1xi32>` with no encoding, while its value keeps one. Probably the widening rebuilds the type from its shape and element type alone. `MaterializeDeviceEncoding` then cannot reconcile the two. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[-24307], [-4774], [28860], [-2976], [32761], [27867], [-24890], [-322], [-3347], [30149]], [[-23]], [[-29408], [11389], [25310], [19061], [-2171], [-23291], [-5962], [19409], [28111], [-28353]]], "expect": [[[5365], [-9881], [16890], [21973], [30758], [-8872], [-23316], [26815], [-25980], [-884]]]}
func.func @main(%arg0: tensor<10x1xi16>, %arg1: tensor<1x1xi24>, %arg2: tensor<10x1xi16>) -> tensor<10x1xi16> {
  %0 = linalg.matmul ins(%arg0, %arg1 : tensor<10x1xi16>, tensor<1x1xi24>) outs(%arg2 : tensor<10x1xi16>) -> tensor<10x1xi16>
  return %0 : tensor<10x1xi16>
}
