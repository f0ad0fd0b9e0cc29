// arith.remsi of the minimum signed value by -1 is lowered to llvm.srem, where it is undefined and traps
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "killed by SIGFPE"
// difftest-blame: "mlir:convert-arith-to-llvm"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "ending": "SIGFPE"}
// difftest-clues: {"folder": "llvm:constant-folder", "on_source": true}
// difftest-learned-timeout: 4.2
// difftest-right: []
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-27"
// difftest-analysis: "The documentation of `arith.divsi` makes signed overflow undefined, but that of `arith.remsi` names only a zero divisor, so the result here should be 0. LLVM's `srem` is undefined on overflow. Either the lowering needs a guard, or the documentation of `remsi` should exclude this case; we ask which is meant. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["wrong", "`iree-opt --iree-convert-to-llvm`, which uses the same patterns, gives the same bare `llvm.srem`, and the op's documentation still names only a zero divisor."]}
// difftest-proviso: "This test applies only if the lowering gets a guard. If the documentation changes instead, to make this case undefined as it is for `divsi`, no test is needed."
// difftest-run: {"args": [-128, -1], "expect": [0]}
func.func @main(%arg0: i8, %arg1: i8) -> i8 {
  %0 = arith.remsi %arg0, %arg1 : i8
  return %0 : i8
}
