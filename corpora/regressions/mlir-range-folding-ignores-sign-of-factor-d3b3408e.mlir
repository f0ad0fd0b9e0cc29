// --scf-for-loop-range-folding multiplies a loop's step by a factor that may be zero or negative
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(scf-for-loop-range-folding),via=reference", "pipeline": "source", "passes": [], "junk": 433791697979}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "after scf-for-loop-range-folding, scf.for is undefined: the step is not positive"
// difftest-blame: "mlir:scf-for-loop-range-folding"
// difftest-root: "wrong loop from mlir:scf-for-loop-range-folding"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "scf.for"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 3.3
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 101, "index": 1083, "options": ["-b", "mlir:explore"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/56235"
// difftest-analysis: "The pass folds `muli` of the induction variable into the bounds and the step, whatever the factor is. `scf.for` needs a positive step. With a factor of 0 the new loop goes from 0 to 0, so its one iteration is lost. (This analysis is model-labelled.)"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/188995"
// difftest-run: {"args": [1, 0, [2]], "expect": [2]}
func.func @main(%arg0: i8, %arg1: index, %arg2: tensor<1xi8>) -> i8 {
  %0 = arith.constant 1 : index
  %1 = arith.constant 0 : index
  %6 = scf.for %2 = %1 to %0 step %0 iter_args(%3 = %arg0) -> (i8) {
    %4 = arith.muli %2, %arg1 : index
    %5 = tensor.extract %arg2[%4] : tensor<1xi8>
    scf.yield %5 : i8
  }
  return %6 : i8
}
