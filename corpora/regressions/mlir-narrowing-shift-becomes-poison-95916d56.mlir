// --arith-int-range-narrowing narrows a shift to a type no wider than its amount, which makes poison
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "after arith-int-range-narrowing, arith.shrui is undefined: it gives poison, which reaches a result"
// difftest-blame: "mlir:arith-int-range-narrowing"
// difftest-cause: "poison from a shift"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 51539607788}
// difftest-builds: {"mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 12, "index": 236, "options": ["-b", "mlir:narrowing"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/218191"
// difftest-found: "2026-12-25"
// difftest-analysis: "The pass checks that the operands and the result fit in `i8`, and the amount 8 does. For a shift it must also check that the amount stays below the new width. (This analysis is model-labelled.)"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/218495"
// difftest-indirect: {"iree-opt 24.0.0git": ["right", "`iree-opt --iree-util-optimize-int-arithmetic=narrow-to-i32` narrows to `i32` with the same patterns. On this function widened to `i64`, with an amount of up to 63, it leaves the shift alone, which IREE 3.10 narrows."]}
// difftest-run: {"args": [0], "expect": [0]}
func.func @main(%arg0: i8) -> i16 {
  %0 = arith.extui %arg0 : i8 to i16
  %1 = arith.constant 8 : i16
  %2 = arith.shrui %0, %1 : i16
  return %2 : i16
}
