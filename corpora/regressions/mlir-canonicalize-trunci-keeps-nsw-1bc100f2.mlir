// --canonicalize keeps nsw when it turns trunci(shrsi) into trunci(shrui), which makes poison
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "after canonicalize, cse, arith.trunci is undefined: it gives poison, which reaches a result"
// difftest-blame: "mlir:canonicalize"
// difftest-cause: "the pattern TruncIShrSIToTrunciShrUI"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 64424509562}
// difftest-builds: {"mlir-opt 19.1.7": "cannot tell", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "right"}
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 15, "index": 122, "options": ["-b", "mlir:canonicalize"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "`TruncIShrSIToTrunciShrUI` relies on the truncation dropping the bits in which the two shifts differ. With `nsw` those bits matter: after `shrui` they are zeros, and no longer copies of the sign, so every negative input gives poison. The flag has to be dropped. (This analysis is model-labelled.)"
// difftest-run: {"args": [-32768], "expect": [-128]}
func.func @main(%arg0: i16) -> i8 {
  %0 = arith.constant 8 : i16
  %1 = arith.shrsi %arg0, %0 : i16
  %2 = arith.trunci %1 overflow<nsw> : i16 to i8
  return %2 : i8
}
