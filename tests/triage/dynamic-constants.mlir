// Canonicalising (a - b) - a on a dynamic tensor makes a dense constant of dynamic shape, which is invalid IR
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 64424509504}
// difftest-run: {"args": [[0], [0]], "expect": [[0]]}
func.func @main(%arg0: tensor<?xi8>, %arg1: tensor<?xi8>) -> tensor<?xi8> {
  %0 = arith.subi %arg0, %arg1 : tensor<?xi8>
  %1 = arith.subi %0, %arg0 : tensor<?xi8>
  return %1 : tensor<?xi8>
}

// -----

// Folding cmpi eq of a dynamic tensor with itself makes a dense constant of dynamic shape, which is invalid IR
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 73014447028}
// difftest-run: {"args": [[0]], "expect": [[1]]}
func.func @main(%arg0: tensor<?xi8>) -> tensor<?xi1> {
  %0 = arith.cmpi eq, %arg0, %arg0 : tensor<?xi8>
  return %0 : tensor<?xi1>
}
