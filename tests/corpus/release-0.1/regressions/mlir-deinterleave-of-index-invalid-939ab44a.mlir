// convert-vector-to-llvm gives the shufflevector for a deinterleave of index an operand of unconverted type
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "'llvm.shufflevector' op operand #1 must be LLVM dialect-compatible vector type, but got 'vector<2xindex>'"
// difftest-blame: "mlir:convert-vector-to-llvm"
// difftest-root: "convert-vector-to-llvm stops on vector.deinterleave"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 64424511696}
// difftest-right: []
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 15, "index": 2256, "options": ["-b", "mlir:canonicalize"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[0, 0]], "expect": [[0]]}
func.func @main(%arg0: vector<2xindex>) -> vector<1xindex> {
  %0, %1 = vector.deinterleave %arg0 : vector<2xindex> -> vector<1xindex>
  return %0 : vector<1xindex>
}
