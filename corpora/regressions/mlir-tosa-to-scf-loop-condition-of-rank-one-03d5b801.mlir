// tosa-to-scf makes a tensor.extract with no index from a loop condition of type tensor<1xi1>, as it does for a branch
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 4294968784}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "'tensor.extract' op incorrect number of indices for extract_element"
// difftest-blame: "mlir:tosa-to-scf"
// difftest-timeout: 60.0
// difftest-caveat: "The program is outside the TOSA specification: tosa.while_loop has a region that uses a value from outside."
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'tensor.extract' op incorrect number of indices for extract_element"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 4.2
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 1488, "options": ["-b", "mlir:plain", "--ops=structured"]}
// difftest-counted: false
// difftest-found: "2026-12-27"
// difftest-run: {"args": [[-1], [0], [-128]], "expect": [[-1]]}
func.func @main(%arg0: tensor<1xi8>, %arg1: tensor<1xi1>, %arg2: tensor<1xi8>) -> tensor<1xi8> {
  %2 = tosa.while_loop (%0 = %arg0) : (tensor<1xi8>) -> (tensor<1xi8>) {
    tosa.yield %arg1 : tensor<1xi1>
  } do {
  ^bb0(%1: tensor<1xi8>):
    tosa.yield %arg2 : tensor<1xi8>
  }
  return %2 : tensor<1xi8>
}
