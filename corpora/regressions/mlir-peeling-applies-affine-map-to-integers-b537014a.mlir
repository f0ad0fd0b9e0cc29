// --scf-for-loop-peeling makes an invalid affine.apply of the bounds of a loop that counts in i8
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(scf-for-loop-peeling),via=reference", "pipeline": "source", "passes": [], "junk": 4294967298}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "'affine.apply' op operand #0 must be variadic of index, but got 'i8'"
// difftest-blame: "mlir:scf-for-loop-peeling"
// difftest-root: "mlir:scf-for-loop-peeling: an op operand #N must be variadic of index, but got 'T'"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'affine.apply' op operand #N must be variadic of index, but got 'T'"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 4.9
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 2, "options": ["-b", "mlir:explore", "--seeds=examples/seeds/integer-loop.mlir"], "mutant_of": ["examples/seeds/integer-loop.mlir:3 @integer_loop"], "digest": "a537163417fb"}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/216631"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/217909"
// difftest-analysis: "`peelForLoop` computes the bound of the main loop with `affine.apply`, which takes only `index` operands, and gives it the loop's bounds as they are. (This analysis is model-labelled.)"
// difftest-run: {"args": [1, 0], "expect": [0]}
func.func @main(%arg0: i8, %arg1: i8) -> i8 {
  %0 = arith.constant 0 : i8
  %1 = arith.constant 1 : i8
  %4 = scf.for %2 = %0 to %1 step %arg0 iter_args(%3 = %arg1) -> (i8) : i8 {
    scf.yield %2 : i8
  }
  return %4 : i8
}
