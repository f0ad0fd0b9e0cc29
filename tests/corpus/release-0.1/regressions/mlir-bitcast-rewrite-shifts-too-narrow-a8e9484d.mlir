// The narrow-type rewrite of a widening vector.bitcast shifts in the source type, by its width or more, which is poison
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "after rewrite-narrow-types, arith.shli is undefined: it gives poison, which reaches a result"
// difftest-blame: "mlir:rewrite-narrow-types"
// difftest-cause: "poison from a shift"
// difftest-cell: {"label": "mlir:narrow-rewrites", "backend": "mlir:narrow-rewrites", "pipeline": "source", "passes": [], "junk": 51539607578}
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 12, "index": 26, "options": ["-b", "mlir:narrow-rewrites"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[0, 0]], "expect": [[0]]}
func.func @main(%arg0: vector<2xi8>) -> vector<1xi32> {
  %0 = vector.bitcast %arg0 : vector<2xi8> to vector<1xi16>
  %1 = arith.extui %0 : vector<1xi16> to vector<1xi32>
  return %1 : vector<1xi32>
}
