// With i8 and i16 held in i32, SPIR-V trunci clears the high bits and extsi shifts by 8, not 24, so the sign is lost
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
// difftest-run: {"args": [-128], "expect": [-128]}
func.func @main(%arg0: i8) -> i16 {
  %0 = arith.extsi %arg0 : i8 to i16
  return %0 : i16
}
