// --arith-int-range-narrowing narrows minsi to a type that its operands fit only as unsigned
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values after arith-int-range-narrowing"
// difftest-blame: "mlir:arith-int-range-narrowing"
// difftest-cause: "a wrong value from a signed op at machine width"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 51539607936}
// difftest-builds: {"mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-observed: [128]
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 12, "index": 384, "options": ["-b", "mlir:narrowing"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/189676"
// difftest-found: "2026-12-25"
// difftest-analysis: "Both operands are in 0 to 255, so the pass moves the `minsi` to `i8` with `extui` after it. There 128 is -128, the least value, and the op folds to that constant. A signed op may be narrowed only if its operands fit as signed. (This analysis is model-labelled.)"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/189676"
// difftest-indirect: {"iree-opt 24.0.0git": ["right", "`iree-opt --iree-util-optimize-int-arithmetic=narrow-to-i32` narrows to `i32` with the same patterns. On this function widened to `i64`, it gives a right `minui`, where IREE 3.10 folds to the wrong constant."]}
// difftest-run: {"args": [0], "expect": [0]}
func.func @main(%arg0: i8) -> i16 {
  %0 = arith.constant 128 : i16
  %1 = arith.extui %arg0 : i8 to i16
  %2 = arith.minsi %0, %1 : i16
  return %2 : i16
}

// -----

// Narrowing moves remui to i8 when its operands fit only as signed, which is the same mistake the other way
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values after arith-int-range-narrowing"
// difftest-blame: "mlir:arith-int-range-narrowing"
// difftest-cause: "a narrow op on operands that are extended the wrong way"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 2282818067497014}
// difftest-builds: {"mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-observed: [2]
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 531510, "index": 54, "options": ["-b", "mlir:narrowing"]}
// difftest-found: "2026-12-25"
// difftest-run: {"args": [-128], "expect": [0]}
func.func @main(%arg0: i8) -> i16 {
  %0 = arith.extsi %arg0 : i8 to i16
  %1 = arith.constant 7 : i16
  %2 = arith.remui %0, %1 : i16
  return %2 : i16
}
