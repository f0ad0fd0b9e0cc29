// CanonicalizeContractMatmulToMMT drops the kind of a vector.contract, so that it adds
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(test-vector-contraction-prepare-for-mmt-lowering),via=reference", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after test-vector-contraction-prepare-for-mmt-lowering"
// difftest-blame: "mlir:test-vector-contraction-prepare-for-mmt-lowering"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[[2]]]
// difftest-learned-timeout: 4.2
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "The pattern builds the new `vector.contract` without the old one's `kind`, so `or` becomes the default, `add`. The pass is the test driver of `populateVectorContractCanonicalizeMatmulToMMT`. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[1]], [[1]], [[1]]], "expect": [[[1]]]}
func.func @main(%arg0: vector<1x1xi8>, %arg1: vector<1x1xi8>, %arg2: vector<1x1xi8>) -> vector<1x1xi8> {
  %0 = vector.contract {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<or>} %arg0, %arg1, %arg2 : vector<1x1xi8>, vector<1x1xi8> into vector<1x1xi8>
  return %0 : vector<1x1xi8>
}
