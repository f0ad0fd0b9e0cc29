// --arith-emulate-wide-int miscompiles an i64 arith.shli by 0, with an over-wide shrui
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:wide-int", "backend": "mlir:wide-int", "pipeline": "source", "passes": [], "junk": 51539607624}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "after test-arith-emulate-wide-int, arith.shli is undefined: it gives poison, which reaches a result"
// difftest-blame: "mlir:test-arith-emulate-wide-int"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "amount"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 7.5
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-25"
// difftest-origin: {"seed": 12, "index": 72, "options": ["-b", "mlir:wide-int"]}
// difftest-upstream: "fixed by #198457, which #200512 reverted"
// difftest-analysis: "For an amount of 0, `%9` is 32, so `%10` shifts an `i32` right by its width. `%15` selects that for every amount below 32, and it is or-ed into the high half. `--arith-emulate-wide-int=widest-int-supported=32` gives the same ops; the command uses the test pass because that keeps the function's signature, so that it can be called. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["wrong", "`iree-opt --iree-spirv-emulate-i64`, which uses the same patterns, still shifts the low half right by 32 minus the amount."]}
// difftest-related: "https://github.com/llvm/llvm-project/pull/198457 fixed this for `shli`, `shrui` and `shrsi`, and has proofs. It was reverted in https://github.com/llvm/llvm-project/pull/200512 because buildbots failed, and we found no reland, which is what this asks for."
// difftest-run: {"args": [1, 0], "expect": [1]}
func.func @main(%arg0: i64, %arg1: i64) -> i64 {
  %0 = arith.shli %arg0, %arg1 : i64
  return %0 : i64
}
