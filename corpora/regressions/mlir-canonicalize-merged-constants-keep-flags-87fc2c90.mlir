// --canonicalize keeps nuw when it merges the constants of two subi, which makes poison
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "after canonicalize, cse, arith.subi is undefined: it gives poison, which reaches a result"
// difftest-blame: "mlir:canonicalize"
// difftest-cause: "the pattern SubILHSSubConstantRHS"
// difftest-root: "the patterns that merge two constants of addi or subi keep the flags"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 884763265763}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "right"}
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 206, "index": 2787, "options": ["-b", "mlir:canonicalize", "--ops=addi,subi,muli,xori,andi,ori,shli,extsi,extui,trunci,select,cmpi", "--shapes=scalar"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/189164"
// difftest-found: "2026-12-25"
// difftest-analysis: "`SubILHSSubConstantRHS` rewrites `c1 - (x - c0)` as `(c0 + c1) - x` and keeps the flags that both ops had. Here 255 + 1 wraps to 0, and `0 - x` overflows although neither original op did. (This analysis is model-labelled.)"
// difftest-related: "https://github.com/llvm/llvm-project/issues/140328 reported the same for `addi nsw`. https://github.com/llvm/llvm-project/pull/189164 proposes a fix for this family of patterns, but we did not see that it was merged."
// difftest-run: {"args": [-1], "expect": [1]}
func.func @main(%arg0: i8) -> i8 {
  %0 = arith.constant -1 : i8
  %1 = arith.subi %arg0, %0 overflow<nuw> : i8
  %2 = arith.constant 1 : i8
  %3 = arith.subi %2, %1 overflow<nuw> : i8
  return %3 : i8
}
