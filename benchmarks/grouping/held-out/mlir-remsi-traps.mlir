// convert-arith-to-llvm lowers remsi to srem, which traps on the least value and -1
// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-9223372036854775808, -1], "expect": [0]}
func.func @main(%arg0: i64, %arg1: i64) -> i64 {
  %0 = arith.remsi %arg0, %arg1 : i64
  return %0 : i64
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[7, -2147483648], [2, -1]], "expect": [[1, 0]]}
func.func @main(%arg0: vector<2xi32>, %arg1: vector<2xi32>) -> vector<2xi32> {
  %0 = arith.remsi %arg0, %arg1 : vector<2xi32>
  return %0 : vector<2xi32>
}

// -----

// difftest-format: 1
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:int-range", "backend": "mlir:int-range", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-32768, 9], [-1, 4]], "expect": [[0, 1]]}
func.func @main(%arg0: tensor<2xi16>, %arg1: tensor<2xi16>) -> tensor<2xi16> {
  %0 = arith.remsi %arg0, %arg1 : tensor<2xi16>
  return %0 : tensor<2xi16>
}
