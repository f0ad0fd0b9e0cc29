// rewrite_narrow_types turns extsi of a vector.bitcast into a zero extension
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values after rewrite-narrow-types"
// difftest-blame: "mlir:rewrite-narrow-types"
// difftest-cause: "a wrong value from arith.extsi at machine width"
// difftest-cell: {"label": "mlir:narrow-rewrites", "backend": "mlir:narrow-rewrites", "pipeline": "source", "passes": [], "junk": 51539607609}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-observed: [[128, 0]]
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 12, "index": 57, "options": ["-b", "mlir:narrow-rewrites"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/199243"
// difftest-found: "2026-12-25"
// difftest-analysis: "The rewrite assembles each lane with `andi` and `shrui` in the source's element type, which leaves zeros above the lane. That is right for `extui`. For `extsi` nothing copies the lane's sign bit into those bits. (This analysis is model-labelled.)"
// difftest-related: "That pull request has this reproducer and a fix, and was open when we looked."
// difftest-run: {"args": [[128]], "expect": [[-128, 0]]}
func.func @main(%arg0: vector<1xi16>) -> vector<2xi16> {
  %0 = vector.bitcast %arg0 : vector<1xi16> to vector<2xi8>
  %1 = arith.extsi %0 : vector<2xi8> to vector<2xi16>
  return %1 : vector<2xi16>
}
