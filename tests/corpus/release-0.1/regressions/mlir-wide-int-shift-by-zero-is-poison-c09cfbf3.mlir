// Wide-integer emulation of an i64 shli by 0 shifts the low i32 right by 32, and that poison reaches the high half
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "after test-arith-emulate-wide-int, arith.shli is undefined: it gives poison, which reaches a result"
// difftest-blame: "mlir:test-arith-emulate-wide-int"
// difftest-cause: "poison from a shift"
// difftest-cell: {"label": "mlir:wide-int", "backend": "mlir:wide-int", "pipeline": "source", "passes": [], "junk": 51539607624}
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 12, "index": 72, "options": ["-b", "mlir:wide-int"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-run: {"args": [0, 0], "expect": [0]}
func.func @main(%arg0: i64, %arg1: i64) -> i64 {
  %0 = arith.shli %arg0, %arg1 : i64
  return %0 : i64
}
