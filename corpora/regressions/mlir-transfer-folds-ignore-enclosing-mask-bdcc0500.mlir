// FoldWaw removes a vector.transfer_write that a later one overwrites only under a vector.mask
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=canonicalize,via=reference", "pipeline": "source", "passes": [], "junk": 4294967298}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "right", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after canonicalize"
// difftest-blame: "mlir:canonicalize"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"rewrite": "FoldWaw", "folder": "mlir:folder", "on_source": true}
// difftest-observed: [[1]]
// difftest-learned-timeout: 2.5
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 2, "options": ["-b", "mlir:explore", "--seeds=examples/seeds/write-then-masked-write.mlir"], "mutant_of": ["examples/seeds/write-then-masked-write.mlir:3 @write_then_masked_write"], "digest": "9977c97c0300"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "The pattern takes the second write to cover the first if their mask operands are equal. A write inside `vector.mask` has no mask operand, so it passes for a full write, and the lanes that are off lose the first write's values. (This analysis is model-labelled.)"
// difftest-run: {"args": [[0], [1], 0, [0], [0]], "expect": [[0]]}
func.func @main(%arg0: vector<1xi8>, %arg1: tensor<1xi8>, %arg2: index, %arg3: vector<1xi1>, %arg4: vector<1xi8>) -> tensor<1xi8> {
  %0 = vector.transfer_write %arg0, %arg1[%arg2] {in_bounds = [false], permutation_map = affine_map<(d0) -> (d0)>} : vector<1xi8>, tensor<1xi8>
  %2 = vector.mask %arg3 { vector.transfer_write %arg4, %0[%arg2] {in_bounds = [false], permutation_map = affine_map<(d0) -> (d0)>} : vector<1xi8>, tensor<1xi8> } : vector<1xi1> -> tensor<1xi8>
  return %2 : tensor<1xi8>
}

// -----

// The folder of vector.transfer_read overlooks an enclosing vector.mask too, and gives the written value in place of the padding
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=canonicalize,via=reference", "pipeline": "source", "passes": [], "junk": 4294967298}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "cannot tell", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after canonicalize"
// difftest-blame: "mlir:canonicalize"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "folded": ["vector.mask", "vector.transfer_read", "vector.transfer_write"], "on_source": true}
// difftest-observed: [[0]]
// difftest-learned-timeout: 1.6
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 2, "options": ["-b", "mlir:explore", "--seeds=examples/seeds/write-then-masked-read.mlir"], "mutant_of": ["examples/seeds/write-then-masked-read.mlir:3 @write_then_masked_read"], "digest": "5cf35a43ad31"}
// difftest-found: "2026-12-31"
// difftest-indirect: {"iree-opt 24.0.0git": ["right", "`--canonicalize` keeps the masked read."]}
// difftest-run: {"args": [[0], [0], 0, [0], 1], "expect": [[1]]}
func.func @main(%arg0: vector<1xi8>, %arg1: tensor<1xi8>, %arg2: index, %arg3: vector<1xi1>, %arg4: i8) -> vector<1xi8> {
  %0 = vector.transfer_write %arg0, %arg1[%arg2] {in_bounds = [true], permutation_map = affine_map<(d0) -> (d0)>} : vector<1xi8>, tensor<1xi8>
  %2 = vector.mask %arg3 { vector.transfer_read %0[%arg2], %arg4 {in_bounds = [false], permutation_map = affine_map<(d0) -> (d0)>} : tensor<1xi8>, vector<1xi8> } : vector<1xi1> -> vector<1xi8>
  return %2 : vector<1xi8>
}
