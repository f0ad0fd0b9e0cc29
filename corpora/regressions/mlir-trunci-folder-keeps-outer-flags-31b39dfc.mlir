// The folder of trunci(trunci) keeps the outer op's nuw, which makes poison
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "after canonicalize, cse, arith.trunci is undefined: it gives poison, which reaches a result"
// difftest-blame: "mlir:canonicalize"
// difftest-cause: "poison from arith.trunci"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 893353202824}
// difftest-builds: {"mlir-opt 19.1.7": "cannot tell", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "right"}
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 208, "index": 5256, "options": ["-b", "mlir:canonicalize", "--ops=addi,subi,muli,shli,trunci,divsi,divui,shrui,shrsi", "--types=i2,i4,i8", "--shapes=scalar"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/216315"
// difftest-found: "2026-12-25"
// difftest-analysis: "The folder points the outer `trunci` at the inner one's operand and leaves its flags. `nuw` spoke of bits 1 to 7 only, and now covers bits 8 to 15, which the inner op was free to drop. Only flags that both ops have may stay. (This analysis is model-labelled.)"
// difftest-related: "A reviewer pointed this fault out in https://github.com/llvm/llvm-project/pull/216315, which fixed its like for `extui nneg`."
// difftest-run: {"args": [256], "expect": [0]}
func.func @main(%arg0: i16) -> i1 {
  %0 = arith.trunci %arg0 : i16 to i8
  %1 = arith.trunci %0 overflow<nuw> : i8 to i1
  return %1 : i1
}
