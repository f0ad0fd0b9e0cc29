// --affine-parallelize makes an affine.parallel with an xori reduction, which the verifier refuses
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-parallelize{parallel-reductions=true}),via=reference", "pipeline": "source", "passes": [], "junk": 17613660880991}
// difftest-builds: {"mlir-opt 19.1.7": "right", "mlir-opt 21.1.8": "right", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "cannot tell", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "'affine.parallel' op result type cannot match reduction attribute"
// difftest-blame: "mlir:affine-parallelize"
// difftest-root: "mlir:affine-parallelize: an op result type cannot match reduction attribute"
// difftest-timeout: 10.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'affine.parallel' op result type cannot match reduction attribute"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 2.6
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 4101, "index": 95, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/184450"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/184450"
// difftest-analysis: "The pass recognises `arith.xori` as a reduction, but the verifier of `affine.parallel` has no case for that kind. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["right", "The pass gives a valid `affine.parallel` with `reduce (\"xori\")`."]}
// difftest-run: {"args": [-48, 8], "expect": [-40]}
func.func @main(%arg0: i8, %arg1: i8) -> i8 {
  %0 = arith.constant 1 : index
  %4 = affine.for %1 = 0 to %0 iter_args(%2 = %arg0) -> (i8) {
    %3 = arith.xori %2, %arg1 : i8
    affine.yield %3 : i8
  }
  return %4 : i8
}
