// [mlir][vector] --canonicalize folds an arith.addi into the accumulator of a vector.contract whose kind is not add
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=canonicalize,via=reference", "pipeline": "source", "passes": [], "junk": 4294967301}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after canonicalize"
// difftest-blame: "mlir:canonicalize"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[1]]
// difftest-learned-timeout: 2.7
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 5, "options": ["-b", "mlir:explore", "--seeds=examples/seeds/contract-then-add.mlir"], "mutant_of": ["examples/seeds/contract-then-add.mlir:3 @contract_then_add"], "digest": "f69845a23f5e"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "`CanonicalizeContractAdd` rewrites `contract(a, b, 0) + c` to `contract(a, b, c)`, and does not look at the `kind`. Here that turns `(a * b | 0) + c` into `a * b | c`. It is valid only for `add`. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[1]], [1], [1]], "expect": [[2]]}
func.func @main(%arg0: vector<1x1xi8>, %arg1: vector<1xi8>, %arg2: vector<1xi8>) -> vector<1xi8> {
  %0 = arith.constant dense<0> : vector<1xi8>
  %1 = vector.contract {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<or>} %arg0, %arg1, %0 : vector<1x1xi8>, vector<1xi8> into vector<1xi8>
  %2 = arith.addi %1, %arg2 : vector<1xi8>
  return %2 : vector<1xi8>
}
