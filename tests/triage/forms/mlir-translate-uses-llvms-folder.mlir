// mlir-translate gives invalid IR as LLVM folds a constant <2 x i3> to <2 x i2>, not <3 x i2>
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 64424509728}
// difftest-run: {"args": [], "expect": [[1, 2, 0]]}
func.func @main() -> vector<3xi8> {
  %0 = arith.constant dense<1> : vector<2xi3>
  %1 = vector.bitcast %0 : vector<2xi3> to vector<3xi2>
  %2 = arith.extui %1 : vector<3xi2> to vector<3xi8>
  return %2 : vector<3xi8>
}

// -----
// From <3 x i2> to <2 x i3>, the type is right and the value wrong
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 910533068400}
// difftest-run: {"args": [], "expect": [[5, 2]]}
func.func @main() -> vector<2xi8> {
  %0 = arith.constant dense<1> : vector<3xi2>
  %1 = vector.bitcast %0 : vector<3xi2> to vector<2xi3>
  %2 = arith.extui %1 : vector<2xi3> to vector<2xi8>
  return %2 : vector<2xi8>
}

// -----
// The IR constant folder turns a bitcast of <2 x i3> to <3 x i2> into a <2 x i2>, and EarlyCSE asserts on the type
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 4294970464}
// difftest-run: {"args": [], "expect": [[1, -2, 0]]}
func.func @main() -> vector<3xi2> {
  %0 = arith.constant dense<1> : vector<2xi3>
  %1 = vector.bitcast %0 : vector<2xi3> to vector<3xi2>
  return %1 : vector<3xi2>
}
