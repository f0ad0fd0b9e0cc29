// Canonicalisation turns trunci nsw of shrsi into trunci nsw of shrui, which is poison for every negative input
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 64424509562}
// difftest-run: {"args": [-32768], "expect": [-128]}
func.func @main(%arg0: i16) -> i8 {
  %0 = arith.constant 8 : i16
  %1 = arith.shrsi %arg0, %0 : i16
  %2 = arith.trunci %1 overflow<nsw> : i16 to i8
  return %2 : i8
}

// -----

// Canonicalisation keeps nsw on the trunci of shrsi from i4 to i2, which becomes poison
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 107374182901}
// difftest-run: {"args": [-8], "expect": [-2]}
func.func @main(%arg0: i4) -> i2 {
  %0 = arith.constant 2 : i4
  %1 = arith.shrsi %arg0, %0 : i4
  %2 = arith.trunci %1 overflow<nsw> : i4 to i2
  return %2 : i2
}

// -----

// Canonicalisation keeps nsw on the trunci of shrsi from i2 to i1, which becomes poison
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 107374183537}
// difftest-run: {"args": [-2], "expect": [1]}
func.func @main(%arg0: i2) -> i1 {
  %0 = arith.constant 1 : i2
  %1 = arith.shrsi %arg0, %0 : i2
  %2 = arith.trunci %1 overflow<nsw> : i2 to i1
  return %2 : i1
}
