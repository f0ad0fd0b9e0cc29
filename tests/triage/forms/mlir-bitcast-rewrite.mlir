// The narrow-type rewrite of a widening vector.bitcast shifts in the source type, by its width or more, which is poison
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrow-rewrites", "backend": "mlir:narrow-rewrites", "pipeline": "source", "passes": [], "junk": 51539607578}
// difftest-run: {"args": [[0, 0]], "expect": [[0]]}
func.func @main(%arg0: vector<2xi8>) -> vector<1xi32> {
  %0 = vector.bitcast %arg0 : vector<2xi8> to vector<1xi16>
  %1 = arith.extui %0 : vector<1xi16> to vector<1xi32>
  return %1 : vector<1xi32>
}

// -----

// The narrow-type rewrite of vector.bitcast of trunci builds an i8 with shifts in i2, which is poison
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrow-rewrites", "backend": "mlir:narrow-rewrites", "pipeline": "source", "passes": [], "junk": 51539607625}
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0]], "expect": [[0]]}
func.func @main(%arg0: vector<8xi2>) -> vector<1xi8> {
  %0 = arith.trunci %arg0 : vector<8xi2> to vector<8xi1>
  %1 = vector.bitcast %0 : vector<8xi1> to vector<1xi8>
  return %1 : vector<1xi8>
}

// -----

// The narrow-type rewrite of bitcast, extui, bitcast shifts an i16 by 16, which is poison
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrow-rewrites", "backend": "mlir:narrow-rewrites", "pipeline": "source", "passes": [], "junk": 51539607638}
// difftest-run: {"args": [[0]], "expect": [[0]]}
func.func @main(%arg0: vector<1xi16>) -> vector<1xi32> {
  %0 = vector.bitcast %arg0 : vector<1xi16> to vector<2xi8>
  %1 = arith.extui %0 : vector<2xi8> to vector<2xi16>
  %2 = vector.bitcast %1 : vector<2xi16> to vector<1xi32>
  return %2 : vector<1xi32>
}
