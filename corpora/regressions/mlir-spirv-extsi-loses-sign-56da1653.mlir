// --convert-arith-to-spirv loses the sign in extsi from i8 to i16 when both are emulated in i32
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "mlir:convert-arith-to-spirv+convert-spirv-to-llvm"
// difftest-cause: "a wrong value from arith.extsi at machine width"
// difftest-cell: {"label": "mlir:spirv", "backend": "mlir:spirv", "pipeline": "source", "passes": [], "junk": 77309411328}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-observed: [128]
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 18, "index": 0, "options": ["-b", "mlir:spirv"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "The default target has neither `Int8` nor `Int16`, so both types are held in `i32`. `--convert-arith-to-spirv` alone gives `BitwiseAnd` 255, then `ShiftLeftLogical` and `ShiftRightArithmetic` by 8, which is 16 - 8. In an `i32` the sign of an `i8` needs a shift by 32 - 8 = 24. `--convert-spirv-to-llvm` is there only so that the code can run. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["wrong", "With the ops in a `gpu.func`, `iree-opt --convert-gpu-to-spirv` gives the same mask and the same shifts by 8."]}
// difftest-run: {"args": [-128], "expect": [-128]}
func.func @main(%arg0: i8) -> i16 {
  %0 = arith.extsi %arg0 : i8 to i16
  return %0 : i16
}
