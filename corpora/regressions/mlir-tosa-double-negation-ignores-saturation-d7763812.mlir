// tosa.negate of a tosa.negate is folded away, though negating -128 saturates to 127
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=canonicalize,via=reference", "pipeline": "source", "passes": [], "junk": 4294967303}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after canonicalize"
// difftest-blame: "mlir:canonicalize"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "folded": ["tosa.negate"], "on_source": true}
// difftest-observed: [[-128]]
// difftest-learned-timeout: 1.5
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 7, "options": ["-b", "mlir:explore", "--seeds=examples/seeds/negate-twice.mlir"], "mutant_of": ["examples/seeds/negate-twice.mlir:3 @negate_twice"], "digest": "5880cc451508"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "`NegateOp::fold` rewrites `negate(negate(x))` to `x` when all zero points are 0. TOSA's NEGATE computes in i32 and clips to the result's type, so on i8 the two ops take -128 to 127 and then to -127. A single `tosa.negate` of -128 gives 127 through `--tosa-to-linalg`. (This analysis is model-labelled.)"
// difftest-related: "https://github.com/llvm/llvm-project/pull/170622 made the lowering of one `tosa.negate` saturate in this case, after a TOSA conformance test failed."
// difftest-run: {"args": [[-128]], "expect": [[-127]]}
func.func @main(%arg0: tensor<1xi8>) -> tensor<1xi8> {
  %0 = arith.constant dense<0> : tensor<1xi8>
  %1 = tosa.negate %arg0, %0, %0 : (tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1xi8>
  %2 = tosa.negate %1, %0, %0 : (tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1xi8>
  return %2 : tensor<1xi8>
}
