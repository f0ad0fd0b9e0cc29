// transform.structured.lower_unpack makes an out-of-bounds extract_slice of an unpack whose unit dimension is not tiled
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 8589934771}
// difftest-builds: {"mlir-opt 19.1.7": "cannot tell", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "slice along dimension 1 runs out-of-bounds: 1 >= 1"
// difftest-blame: "mlir:lower-packs"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "slice along dimension N runs out-of-bounds: N >= N"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 6.8
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "`isLikeUnPad` holds here, so the op becomes one `tensor.extract_slice` with the result's sizes in the last dimensions. But the first dimension is tiled and the second is not, so the sizes 2 and 1 are asked of dimensions of 1 and 2. With `inner_dims_pos = [1]` that shortcut is not taken, and the result is right. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["wrong", "With the transform script in its newer syntax, it gives the same error."]}
// difftest-run: {"args": [[[[-101, -1]]], [[8], [0]]], "expect": [[[-101], [-1]]]}
func.func @main(%arg0: tensor<1x1x2xi8>, %arg1: tensor<2x1xi8>) -> tensor<2x1xi8> {
  %0 = linalg.unpack %arg0 inner_dims_pos = [0] inner_tiles = [2] into %arg1 : tensor<1x1x2xi8> -> tensor<2x1xi8>
  return %0 : tensor<2x1xi8>
}
