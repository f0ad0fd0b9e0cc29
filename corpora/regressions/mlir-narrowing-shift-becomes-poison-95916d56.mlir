// Narrowing moves a shift to a type no wider than its amount: an i16 shrui by 8 becomes an i8 shrui by 8, which is poison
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
// difftest-run: {"args": [0], "expect": [0]}
func.func @main(%arg0: i8) -> i16 {
  %0 = arith.extui %arg0 : i8 to i16
  %1 = arith.constant 8 : i16
  %2 = arith.shrui %0, %1 : i16
  return %2 : i16
}
