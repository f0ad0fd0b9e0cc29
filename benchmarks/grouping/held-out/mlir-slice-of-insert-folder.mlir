// The folder of extract_strided_slice checks only the axes with offsets
// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[[-1, -1], [-1, -1]], [[-1, -1, -1, -1], [-1, -1, -1, -1], [-1, -1, -1, -1], [-1, -1, -1, -1]]], "expect": [[[-1, -1, -1, -1], [-1, -1, -1, -1]]]}
func.func @main(%arg0: vector<2x2xi16>, %arg1: vector<4x4xi16>) -> vector<2x4xi16> {
  %0 = vector.insert_strided_slice %arg0, %arg1 {offsets = [0, 0], strides = [1, 1]} : vector<2x2xi16> into vector<4x4xi16>
  %1 = vector.extract_strided_slice %0 {offsets = [0], sizes = [2], strides = [1]} : vector<4x4xi16> to vector<2x4xi16>
  return %1 : vector<2x4xi16>
}

// -----

// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[[-1], [-1]], [[-1, -1, -1], [-1, -1, -1], [-1, -1, -1]]], "expect": [[[-1, -1, -1]]]}
func.func @main(%arg0: vector<2x1xi32>, %arg1: vector<3x3xi32>) -> vector<1x3xi32> {
  %0 = vector.insert_strided_slice %arg0, %arg1 {offsets = [1, 0], strides = [1, 1]} : vector<2x1xi32> into vector<3x3xi32>
  %1 = vector.extract_strided_slice %0 {offsets = [1], sizes = [1], strides = [1]} : vector<3x3xi32> to vector<1x3xi32>
  return %1 : vector<1x3xi32>
}

// -----

// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:int-range", "backend": "mlir:int-range", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[[[-1], [-1]]], [[[-1, -1], [-1, -1]], [[-1, -1], [-1, -1]]]], "expect": [[[[-1, -1]]]]}
func.func @main(%arg0: vector<1x2x1xi4>, %arg1: vector<2x2x2xi4>) -> vector<1x1x2xi4> {
  %0 = vector.insert_strided_slice %arg0, %arg1 {offsets = [0, 0, 0], strides = [1, 1, 1]} : vector<1x2x1xi4> into vector<2x2x2xi4>
  %1 = vector.extract_strided_slice %0 {offsets = [0, 0], sizes = [1, 1], strides = [1, 1]} : vector<2x2x2xi4> to vector<1x1x2xi4>
  return %1 : vector<1x1x2xi4>
}
