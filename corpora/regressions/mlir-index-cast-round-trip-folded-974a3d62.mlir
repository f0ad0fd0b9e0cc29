// --canonicalize removes an index_cast to i8 and back, and the truncation with it
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values after canonicalize, cse"
// difftest-blame: "mlir:canonicalize"
// difftest-cause: "the pattern IndexCastOfIndexCast"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 176093659142}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "right"}
// difftest-observed: [128]
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 41, "index": 6, "options": ["-b", "mlir:canonicalize", "--ops=index_cast,index_castui,addi,subi,muli", "--types=i8,index", "--shapes=scalar"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/189042"
// difftest-found: "2026-12-25"
// difftest-analysis: "`IndexCastOfIndexCast` checks only that the outer result has the type of the inner operand. It must also check that the type in between is not narrower. (This analysis is model-labelled.)"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/189042"
// difftest-related: "It was reported in https://github.com/llvm/llvm-project/issues/90296."
// difftest-run: {"args": [128], "expect": [-128]}
func.func @main(%arg0: index) -> index {
  %0 = arith.index_cast %arg0 : index to i8
  %1 = arith.index_cast %0 : i8 to index
  return %1 : index
}
