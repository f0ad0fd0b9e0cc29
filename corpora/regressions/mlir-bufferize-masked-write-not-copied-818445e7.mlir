// One-Shot Bufferize does not copy the destination of a vector.transfer_write with a mask operand, so the masked-off elements are lost
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,via=default", "pipeline": "source", "passes": [], "junk": 12884902089}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "mlir:one-shot-bufferize"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[-91]]
// difftest-learned-timeout: 5.5
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 3, "index": 201, "options": ["-b", "mlir:explore"]}
// difftest-upstream: "no report found"
// difftest-analysis: "`bufferizesToMemoryRead` says that a write which covers the whole tensor does not read it, unless `isMasked()`. That tests for an enclosing `vector.mask`, and not for the mask operand. So a write that goes out of place gets a new buffer with no copy. It needs no `copy-before-write`: returning the original tensor too has the same effect. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["right", "`--one-shot-bufferize` copies the destination, on a function that returns it too."]}
// difftest-run: {"args": [[0], [0], [0]], "expect": [[0]]}
func.func @main(%arg0: vector<1xi8>, %arg1: tensor<1xi8>, %arg2: vector<1xi1>) -> tensor<1xi8> {
  %0 = arith.constant 0 : index
  %1 = vector.transfer_write %arg0, %arg1[%0], %arg2 {in_bounds = [false], permutation_map = affine_map<(d0) -> (d0)>} : vector<1xi8>, tensor<1xi8>
  return %1 : tensor<1xi8>
}
