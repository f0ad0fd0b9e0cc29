// --canonicalize makes a constant of dynamic shape from (a - b) - a
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "elements literal type must have static shape"
// difftest-blame: "mlir:canonicalize"
// difftest-root: "IR that does not parse: elements literal type must have static shape"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 64424509504}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "right"}
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "Debian LLVM version 22.1.8", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 15, "index": 64, "options": ["-b", "mlir:canonicalize"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/212072"
// difftest-found: "2026-12-25"
// difftest-analysis: "`SubISubILHSRHSLHS` rewrites the pair as `0 - b`, and builds the zero as a dense attribute of the result's type. A dense attribute needs a static shape, so the pattern must not match a dynamic tensor. (This analysis is model-labelled.)"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/212072"
// difftest-run: {"args": [[0], [0]], "expect": [[0]]}
func.func @main(%arg0: tensor<?xi8>, %arg1: tensor<?xi8>) -> tensor<?xi8> {
  %0 = arith.subi %arg0, %arg1 : tensor<?xi8>
  %1 = arith.subi %0, %arg0 : tensor<?xi8>
  return %1 : tensor<?xi8>
}
