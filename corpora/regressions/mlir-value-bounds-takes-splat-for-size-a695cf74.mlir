// transform.structured.pad takes a splat constant's value for its dimension size, and makes invalid IR
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=transform.structured.pad{sizes=2},via=reference", "pipeline": "source", "passes": [], "junk": 12884902053}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "cannot tell"}
// difftest-message: "'linalg.generic' op inferred input/output operand #1 has shape's dimension #0 to be 4, but found 2"
// difftest-blame: "mlir:transform.structured.pad"
// difftest-root: "mlir:transform.structured.pad: an op inferred operand #N has shape's dimension #N to be N, but found N"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'linalg.generic' op inferred operand #N has shape's dimension #N to be N, but found N"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 5.6
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 3, "index": 165, "options": ["-b", "mlir:explore"]}
// difftest-upstream: "no report found"
// difftest-analysis: "`ValueBoundsConstraintSet::Variable` first asks `getConstantIntValue`, whose `m_ConstantInt` also matches a splat tensor. So the bound on a dimension of `dense<4>` is 4, whatever its shape, and that operand alone is padded to 4. (This analysis is model-labelled.)"
// difftest-run: {"args": [[1]], "expect": [[1]]}
func.func @main(%arg0: tensor<1xi8>) -> tensor<1xi8> {
  %0 = arith.constant dense<4> : tensor<1xi8>
  %3 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%0 : tensor<1xi8>) outs(%arg0 : tensor<1xi8>) {
  ^bb0(%1: i8, %2: i8):
    linalg.yield %2 : i8
  } -> tensor<1xi8>
  return %3 : tensor<1xi8>
}
