// A masked vector.transfer_write of a whole tensor that was just read is folded to that tensor, and loses the mask
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=canonicalize,via=reference", "pipeline": "source", "passes": [], "junk": 4294967298}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "cannot tell", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after canonicalize"
// difftest-blame: "mlir:canonicalize"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "folded": ["vector.transfer_read", "vector.transfer_write"], "on_source": true}
// difftest-observed: [[[0]]]
// difftest-learned-timeout: 2.6
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 2, "options": ["-b", "mlir:explore", "--seeds=examples/seeds/masked-copy.mlir"], "mutant_of": ["examples/seeds/masked-copy.mlir:3 @masked_copy"], "digest": "48927bc7af99"}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/192966"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/192966"
// difftest-analysis: "`foldReadInitWrite` replaces a write of a whole tensor with the tensor that the vector was read from. It checks the bounds, the maps and the shapes, but neither mask operand. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["right", "`--canonicalize` keeps the read and the masked write."]}
// difftest-run: {"args": [[[0]], 0, [[1]], [[0]]], "expect": [[[1]]]}
func.func @main(%arg0: tensor<1x1xi8>, %arg1: i8, %arg2: tensor<1x1xi8>, %arg3: vector<1x1xi1>) -> tensor<1x1xi8> {
  %0 = arith.constant 0 : index
  %1 = vector.transfer_read %arg0[%0, %0], %arg1 {in_bounds = [true, true]} : tensor<1x1xi8>, vector<1x1xi8>
  %2 = vector.transfer_write %1, %arg2[%0, %0], %arg3 {in_bounds = [false, false], permutation_map = affine_map<(d0, d1) -> (d0, d1)>} : vector<1x1xi8>, tensor<1x1xi8>
  return %2 : tensor<1x1xi8>
}
