// The folder of linalg.pack ignores a padding value that is not constant
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 4294970670}
// difftest-builds: {"mlir-opt 19.1.7": "cannot tell", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "mlir:fold/linalg.pack"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "folded": ["linalg.pack"], "on_source": true}
// difftest-observed: [[[[0, 0]]]]
// difftest-learned-timeout: 3.6
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-27"
// difftest-origin: {"seed": 1, "index": 3374, "options": ["-b", "mlir:plain", "--ops=structured"]}
// difftest-analysis: "The source is a splat constant, and the folder returns that splat in the result's shape. The second element of the tile is padding, whose value is `%arg1`. The folder seems to treat a padding value that is not a constant as if there were none; it should not fold then. (This analysis is model-labelled.)"
// difftest-related: "https://github.com/llvm/llvm-project/pull/87296 made this folder compare a constant padding value with the splat."
// difftest-upstream: "no report found"
// difftest-run: {"args": [[[[0, 0]]], 1], "expect": [[[[0, 1]]]]}
func.func @main(%arg0: tensor<1x1x2xi8>, %arg1: i8) -> tensor<1x1x2xi8> {
  %0 = arith.constant dense<0> : tensor<1x1xi8>
  %1 = linalg.pack %0 padding_value(%arg1 : i8) outer_dims_perm = [0, 1] inner_dims_pos = [0] inner_tiles = [2] into %arg0 : tensor<1x1xi8> -> tensor<1x1x2xi8>
  return %1 : tensor<1x1x2xi8>
}
