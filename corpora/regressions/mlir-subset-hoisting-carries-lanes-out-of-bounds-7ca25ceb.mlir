// --loop-invariant-subset-hoisting carries the out-of-bounds lanes of a transfer from one iteration to the next
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(loop-invariant-subset-hoisting),via=reference", "pipeline": "source", "passes": [], "junk": 4294967298}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after loop-invariant-subset-hoisting"
// difftest-blame: "mlir:loop-invariant-subset-hoisting"
// difftest-root: "wrong loop from mlir:loop-invariant-subset-hoisting"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[0, 0]]
// difftest-learned-timeout: 4.2
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 2, "options": ["-b", "mlir:explore", "--seeds=examples/seeds/masked-update-in-loop.mlir"], "mutant_of": ["examples/seeds/masked-update-in-loop.mlir:3 @masked_update_in_loop"], "digest": "cba7e8e95e6f"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "The read and the write are hoisted, and the loop carries the vector in their place. That assumes that a read gives back what the write was given. A lane that is out of bounds is dropped by the write and read as the padding in every iteration, so it must not be carried. A write with a mask operand is hoisted in the same way. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["wrong", "`transform.loop.hoist_loop_invariant_subsets` hoists the same pair."]}
// difftest-run: {"args": [[0, 0], 1], "expect": [[0, 1]]}
func.func @main(%arg0: tensor<2xi8>, %arg1: i8) -> tensor<2xi8> {
  %0 = arith.constant 1 : index
  %1 = arith.constant 0 : index
  %2 = arith.constant 2 : index
  %8 = scf.for %3 = %1 to %2 step %0 iter_args(%4 = %arg0) -> (tensor<2xi8>) {
    %5 = vector.transfer_read %4[%0], %arg1 {in_bounds = [false], permutation_map = affine_map<(d0) -> (d0)>} : tensor<2xi8>, vector<2xi8>
    %6 = vector.shuffle %5, %5 [1, 0] : vector<2xi8>, vector<2xi8>
    %7 = vector.transfer_write %6, %4[%0] {in_bounds = [false], permutation_map = affine_map<(d0) -> (d0)>} : vector<2xi8>, tensor<2xi8>
    scf.yield %7 : tensor<2xi8>
  }
  return %8 : tensor<2xi8>
}
