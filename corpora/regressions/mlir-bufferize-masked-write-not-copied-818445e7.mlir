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

// -----

// The same function takes a vector.transfer_write of lower rank for a full write too
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,via=default", "pipeline": "source", "passes": [], "junk": 4294967302}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "mlir:one-shot-bufferize"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[[-48], [-91]]]
// difftest-learned-timeout: 3.8
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 6, "options": ["-b", "mlir:explore", "--seeds=examples/seeds/write-one-row.mlir"], "mutant_of": ["examples/seeds/write-one-row.mlir:3 @write_one_row"], "digest": "75f81ed88ab9"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "`bufferizesToMemoryRead` takes a write to cover its tensor if no size of the tensor exceeds the vector's. It zips the two shapes from the front, so the sizes beyond the vector's rank are never compared. A write that goes out of place then gets a new buffer with no copy. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["right", "`--one-shot-bufferize` copies the destination, on a function where that is a constant."]}
// difftest-run: {"args": [-48, [[8], [-9]]], "expect": [[[-48], [-9]]]}
func.func @main(%arg0: vector<i8>, %arg1: tensor<2x1xi8>) -> tensor<2x1xi8> {
  %0 = arith.constant 0 : index
  %1 = vector.transfer_write %arg0, %arg1[%0, %0] {in_bounds = [], permutation_map = affine_map<(d0, d1) -> ()>} : vector<i8>, tensor<2x1xi8>
  return %1 : tensor<2x1xi8>
}

// -----

// The same with a constant as the destination, where blame names the pass that converts the write
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 8710193676351}
// difftest-message: "wrong values"
// difftest-blame: "mlir:convert-vector-to-llvm"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "llvm:constant-folder", "folded": ["vector.transfer_write"], "on_source": true}
// difftest-observed: [[[1], [-91]]]
// difftest-learned-timeout: 3.3
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 2028, "index": 63, "options": ["-b", "mlir:plain"]}
// difftest-found: "2026-12-31"
// difftest-run: {"args": [1], "expect": [[[1], [0]]]}
func.func @main(%arg0: vector<i8>) -> tensor<2x1xi8> {
  %0 = arith.constant 0 : index
  %1 = arith.constant dense<0> : tensor<2x1xi8>
  %2 = vector.transfer_write %arg0, %1[%0, %0] {in_bounds = [], permutation_map = affine_map<(d0, d1) -> ()>} : vector<i8>, tensor<2x1xi8>
  return %2 : tensor<2x1xi8>
}
