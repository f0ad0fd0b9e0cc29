// convert-vector-to-llvm has no lowering for a vector.gather from a view whose last stride is not 1
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 4294971691}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "the lowering left 'vector.gather' unconverted"
// difftest-blame: "mlir:convert-vector-to-llvm"
// difftest-timeout: 60.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "vector.gather"}}
// difftest-clues: {"unimplemented": true}
// difftest-learned-timeout: 5.0
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 4395, "options": ["-b", "mlir:plain", "--ops=structured"]}
// difftest-counted: false
// difftest-found: "2026-12-27"
// difftest-run: {"args": [[1], 67108863, [4], [0]], "expect": [[0]]}
func.func @main(%arg0: tensor<1xi1>, %arg1: index, %arg2: vector<1xi8>, %arg3: vector<1xi1>) -> vector<1xi1> {
  %0 = tensor.extract_slice %arg0[0] [1] [2] : tensor<1xi1> to tensor<1xi1>
  %1 = vector.gather %0[%arg1][%arg2], %arg3, %arg3 : tensor<1xi1>, vector<1xi8>, vector<1xi1>, vector<1xi1> into vector<1xi1>
  return %1 : vector<1xi1>
}
