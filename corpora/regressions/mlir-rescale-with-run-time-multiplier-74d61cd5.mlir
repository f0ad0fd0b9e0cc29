// tosa-to-linalg loses the constant shift of a tosa.rescale whose multiplier is not a constant
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 4294967450}
// difftest-builds: {"mlir-opt 19.1.7": "cannot tell", "mlir-opt 21.1.8": "cannot tell", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "mlir:tosa-to-linalg"
// difftest-timeout: 60.0
// difftest-caveat: "The program is outside the TOSA specification without its dynamic extension: tosa.rescale has a multiplier that is not a constant."
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "llvm:constant-folder", "on_source": true}
// difftest-observed: [[1]]
// difftest-learned-timeout: 4.2
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 154, "options": ["-b", "mlir:plain", "--ops=structured"]}
// difftest-counted: false
// difftest-remarks: ["The shift is read from a tensor<0xi8>, so the value depends on memory, and the script may see the right one."]
// difftest-found: "2026-12-27"
// difftest-run: {"args": [[1], [1]], "expect": [[0]]}
func.func @main(%arg0: tensor<1xi16>, %arg1: tensor<1xi16>) -> tensor<1xi8> {
  %0 = arith.constant dense<0> : tensor<1xi16>
  %1 = arith.constant dense<0> : tensor<1xi8>
  %2 = arith.constant dense<2> : tensor<1xi8>
  %3 = tosa.rescale %arg0, %arg1, %2, %0, %1 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = false} : (tensor<1xi16>, tensor<1xi16>, tensor<1xi8>, tensor<1xi16>, tensor<1xi8>) -> tensor<1xi8>
  return %3 : tensor<1xi8>
}
