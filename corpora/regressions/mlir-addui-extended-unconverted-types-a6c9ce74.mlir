// --convert-arith-to-llvm makes an invalid llvm.extractvalue for addui_extended on index
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "'llvm.extractvalue' op result #0 must be LLVM dialect-compatible type, but got 'index'"
// difftest-blame: "mlir:convert-arith-to-llvm"
// difftest-root: "convert-arith-to-llvm stops on arith.addui_extended"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 73014446541}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-right: []
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 17, "index": 2509, "options": ["-b", "mlir:plain"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/84986"
// difftest-found: "2026-12-25"
// difftest-analysis: "The error shows the intrinsic's result as `!llvm.struct<(index, i1)>`. So the pattern builds that struct from the op's own result types, and does not pass them through the type converter. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-opt 24.0.0git": ["right", "`iree-opt --iree-convert-to-llvm`, which uses the same patterns, gives valid IR. In IREE 3.10 it builds the same invalid struct."]}
// difftest-related: "https://github.com/llvm/llvm-project/issues/84986 reported this with a reproducer. The fix is probably https://github.com/llvm/llvm-project/pull/223265, though we did not see that it was merged."
// difftest-run: {"args": [0, 0], "expect": [0]}
func.func @main(%arg0: index, %arg1: index) -> i1 {
  %0, %1 = arith.addui_extended %arg0, %arg1 : index, i1
  return %1 : i1
}
