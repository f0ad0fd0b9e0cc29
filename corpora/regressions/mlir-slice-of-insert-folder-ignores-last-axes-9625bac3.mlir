// The folder of extract_strided_slice reads past the vector of an insert_strided_slice, and makes invalid IR
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:int-range", "backend": "mlir:int-range", "pipeline": "source", "passes": [], "junk": 897648166347}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "'vector.extract_strided_slice' op expected result type to be 'vector<1x1xi8>'"
// difftest-blame: "mlir:fold/vector.extract_strided_slice"
// difftest-timeout: 60.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'vector.extract_strided_slice' op expected result type to be 'T'"}}
// difftest-clues: {"folder": "mlir:folder", "folded": ["vector.extract_strided_slice", "vector.insert_strided_slice"], "on_source": true}
// difftest-learned-timeout: 12.8
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-25"
// difftest-origin: {"seed": 209, "index": 1483, "options": ["-b", "mlir:int-range", "-b", "mlir:narrowing"]}
// difftest-upstream: "no report found"
// difftest-analysis: "The extract gives an offset and a size for dimension 0 only, and so takes all of dimension 1. The folder checks that the slice lies inside the inserted vector only for the dimensions that are listed, and then extracts `1x2` from the `1x1` source. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[0]], [[0, 0], [0, 0]]], "expect": [[[0, 0]]]}
func.func @main(%arg0: vector<1x1xi8>, %arg1: vector<2x2xi8>) -> vector<1x2xi8> {
  %0 = vector.insert_strided_slice %arg0, %arg1 {offsets = [0, 0], strides = [1, 1]} : vector<1x1xi8> into vector<2x2xi8>
  %1 = vector.extract_strided_slice %0 {offsets = [0], sizes = [1], strides = [1]} : vector<2x2xi8> to vector<1x2xi8>
  return %1 : vector<1x2xi8>
}
