// upliftWhileToForLoop returns the loop's counter one step short of its exit value
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(test-scf-uplift-while-to-for),via=reference", "pipeline": "source", "passes": [], "junk": 4294967298}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after test-scf-uplift-while-to-for"
// difftest-blame: "mlir:test-scf-uplift-while-to-for"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [-3]
// difftest-learned-timeout: 4.0
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 2, "options": ["-b", "mlir:explore", "--seeds=examples/seeds/counted-while.mlir"], "mutant_of": ["examples/seeds/counted-while.mlir:3 @counted_while"], "digest": "7c48393ba96c"}
// difftest-found: "2026-12-31"
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/219616"
// difftest-related: "https://github.com/llvm/llvm-project/pull/219617 and https://github.com/llvm/llvm-project/pull/225476 propose fixes."
// difftest-analysis: "The result is rebuilt as `lb + (tripCount - 1) * step`, the counter of the last iteration. `scf.while` returns the first value that fails the condition, which is one step more. (This analysis is model-labelled.)"
// difftest-run: {"args": [3, 0], "expect": [0]}
func.func @main(%arg0: index, %arg1: index) -> index {
  %4 = scf.while (%0 = %arg1) : (index) -> (index) {
    %1 = arith.cmpi slt, %0, %arg1 : index
    scf.condition(%1) %0 : index
  } do {
  ^bb0(%2: index):
    %3 = arith.addi %2, %arg0 : index
    scf.yield %3 : index
  }
  return %4 : index
}
