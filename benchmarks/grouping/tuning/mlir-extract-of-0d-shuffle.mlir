// The folder of vector.extract crashes on a shuffle of 0-D vectors
// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-1, -1], "expect": [-2]}
func.func @main(%arg0: vector<i8>, %arg1: i8) -> i8 {
  %0 = vector.shuffle %arg0, %arg0 [0] : vector<i8>, vector<i8>
  %1 = vector.extract %0[0] : i8 from vector<1xi8>
  %2 = arith.addi %1, %arg1 : i8
  return %2 : i8
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-1, -1], "expect": [-1]}
func.func @main(%arg0: vector<i32>, %arg1: vector<i32>) -> i32 {
  %0 = vector.shuffle %arg0, %arg1 [1, 0, 1] : vector<i32>, vector<i32>
  %1 = vector.extract %0[2] : i32 from vector<3xi32>
  return %1 : i32
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [0, 0], "expect": [0]}
func.func @main(%arg0: vector<i1>, %arg1: vector<i1>) -> i1 {
  %0 = arith.andi %arg0, %arg1 : vector<i1>
  %1 = vector.shuffle %0, %arg1 [0, 1] : vector<i1>, vector<i1>
  %2 = vector.extract %1[0] : i1 from vector<2xi1>
  return %2 : i1
}
