// --arith-int-range-narrowing keeps nsw on a muli that fits the narrow type only as unsigned
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "after arith-int-range-narrowing, arith.muli is undefined: it gives poison, which reaches a result"
// difftest-blame: "mlir:arith-int-range-narrowing"
// difftest-cause: "poison from arith.muli"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 897648165776}
// difftest-builds: {"mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 209, "index": 912, "options": ["-b", "mlir:int-range", "-b", "mlir:narrowing"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "The product is at most 255 * 255, so the pass moves it to `i16` with `extui` after it, and copies its flags. 192 * 192 = 36864 fits `i32` as signed and `i16` only as unsigned. `nsw` must be dropped unless the signed range fits too. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["right", "`iree-opt --iree-util-optimize-int-arithmetic=narrow-to-i32` narrows to `i32` with the same patterns. On this function widened to `i64`, it drops `nsw`, which IREE 3.10 keeps."]}
// difftest-run: {"args": [-64], "expect": [36864]}
func.func @main(%arg0: i8) -> i32 {
  %0 = arith.extui %arg0 : i8 to i32
  %1 = arith.muli %0, %0 overflow<nsw> : i32
  return %1 : i32
}
