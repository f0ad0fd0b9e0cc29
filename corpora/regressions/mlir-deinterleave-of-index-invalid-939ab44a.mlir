// --convert-vector-to-llvm makes an invalid llvm.shufflevector for a deinterleave of index
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 64424511696}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "'llvm.shufflevector' op operand #1 must be LLVM dialect-compatible vector type, but got 'vector<2xindex>'"
// difftest-blame: "mlir:convert-vector-to-llvm"
// difftest-timeout: 60.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'llvm.shufflevector' op operand #N must be LLVM dialect-compatible vector type, but got 'T'"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 15.1
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-25"
// difftest-origin: {"seed": 15, "index": 2256, "options": ["-b", "mlir:canonicalize"]}
// difftest-upstream: "no report found"
// difftest-analysis: "The shuffle's first operand has the converted type, `vector<2xi64>`, and its second still has `vector<2xindex>`. So `VectorDeinterleaveOpLowering` creates that poison operand from the source's type without converting it. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["wrong", "`iree-opt --iree-convert-to-llvm`, which uses the same patterns, stops with the same error."]}
// difftest-run: {"args": [[0, 0]], "expect": [[0]]}
func.func @main(%arg0: vector<2xindex>) -> vector<1xindex> {
  %0, %1 = vector.deinterleave %arg0 : vector<2xindex> -> vector<1xindex>
  return %0 : vector<1xindex>
}
