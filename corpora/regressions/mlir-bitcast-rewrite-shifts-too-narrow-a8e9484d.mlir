// rewrite_narrow_types shifts an i8 left by 8 for extui of a widening vector.bitcast
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrow-rewrites", "backend": "mlir:narrow-rewrites", "pipeline": "source", "passes": [], "junk": 51539607578}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "after rewrite-narrow-types, arith.shli is undefined: it gives poison, which reaches a result"
// difftest-blame: "mlir:rewrite-narrow-types"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "amount"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 8.1
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-25"
// difftest-origin: {"seed": 12, "index": 26, "options": ["-b", "mlir:narrow-rewrites"]}
// difftest-upstream: "no report found"
// difftest-analysis: "`BitCastRewriter::genericRewriteStep` masks and shifts in the element type of the bitcast's source, here `i8`, and the result is extended only afterwards. If the bitcast makes lanes wider, the high parts are shifted by the width or more. The rewrite should extend first, or not match. (This analysis is model-labelled.)"
// difftest-run: {"args": [[0, 2]], "expect": [[512]]}
func.func @main(%arg0: vector<2xi8>) -> vector<1xi32> {
  %0 = vector.bitcast %arg0 : vector<2xi8> to vector<1xi16>
  %1 = arith.extui %0 : vector<1xi16> to vector<1xi32>
  return %1 : vector<1xi32>
}
