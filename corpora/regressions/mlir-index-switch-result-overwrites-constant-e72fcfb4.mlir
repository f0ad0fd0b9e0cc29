// One-Shot Bufferize writes in place to a constant that an scf.index_switch yields
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 4294969747}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "killed by SIGSEGV"
// difftest-blame: "mlir:lowering"
// difftest-timeout: 60.0
// difftest-symptom: {"kind": "crash", "ending": "SIGSEGV"}
// difftest-clues: {"folder": "llvm:constant-folder", "several_stages": true, "on_source": true}
// difftest-learned-timeout: 5.4
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 2451, "options": ["-b", "mlir:plain", "--ops=structured"]}
// difftest-found: "2026-12-27"
// difftest-analysis: "In the output, `linalg.generic` writes to `%0`, the switch's result, which is the `constant` global that the default region yields. The analysis should see that the result may alias a read-only buffer, and allocate. So the aliasing between `scf.yield` and the result of `scf.index_switch` is probably not reported to it. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["right", "The same passes in `iree-opt` allocate a buffer for the sum, where those of IREE 3.10 write to the constant. We read that output and did not run it."]}
// difftest-upstream: "no report found"
// difftest-run: {"args": [16], "expect": [[1]]}
func.func @main(%arg0: index) -> tensor<1xi8> {
  %1 = scf.index_switch %arg0 -> tensor<1xi8>
  default {
    %0 = arith.constant dense<0> : tensor<1xi8>
    scf.yield %0 : tensor<1xi8>
  }
  %2 = arith.constant dense<1> : tensor<1xi8>
  %3 = arith.addi %2, %1 : tensor<1xi8>
  return %3 : tensor<1xi8>
}
