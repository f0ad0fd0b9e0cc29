// Fusing a tensor.pad with a linalg.generic that reads its outs operand makes it read the padding value
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(test-linalg-pad-fusion),via=reference", "pipeline": "source", "passes": [], "junk": 4294967298}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after test-linalg-pad-fusion"
// difftest-blame: "mlir:test-linalg-pad-fusion"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[1, 1]]
// difftest-learned-timeout: 5.2
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 2, "options": ["-b", "mlir:explore", "--seeds=examples/seeds/pad-of-generic.mlir"], "mutant_of": ["examples/seeds/pad-of-generic.mlir:3 @pad_of_generic"], "digest": "3fbd53863ff1"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "The pattern fills a tensor with the padding value, and gives the generic a slice of that as its `outs`. The old `outs` is dropped, with no check that the body does not read it. (This analysis is model-labelled.)"
// difftest-run: {"args": [[0], 1], "expect": [[1, 0]]}
func.func @main(%arg0: tensor<1xi8>, %arg1: i8) -> tensor<2xi8> {
  %1 = linalg.generic {indexing_maps = [affine_map<() -> (0)>], iterator_types = []} outs(%arg0 : tensor<1xi8>) {
  ^bb0(%0: i8):
    linalg.yield %0 : i8
  } -> tensor<1xi8>
  %3 = tensor.pad %1 low[1] high[0] {
  ^bb0(%2: index):
    tensor.yield %arg1 : i8
  } : tensor<1xi8> to tensor<2xi8>
  return %3 : tensor<2xi8>
}
