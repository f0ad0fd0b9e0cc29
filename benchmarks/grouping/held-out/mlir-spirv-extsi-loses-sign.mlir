// With i8 and i16 held in i32, SPIR-V's extsi shifts by too little
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:spirv", "backend": "mlir:spirv", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-1, 126], "expect": [-127]}
func.func @main(%arg0: i8, %arg1: i8) -> i16 {
  %0 = arith.xori %arg0, %arg1 : i8
  %1 = arith.extsi %0 : i8 to i16
  return %1 : i16
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:spirv", "backend": "mlir:spirv", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1, -1]], "expect": [[-1, -1]]}
func.func @main(%arg0: vector<2xi8>) -> vector<2xi16> {
  %0 = arith.extsi %arg0 : vector<2xi8> to vector<2xi16>
  return %0 : vector<2xi16>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:spirv", "backend": "mlir:spirv", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-1, -1], "expect": [-2]}
func.func @main(%arg0: i8, %arg1: i16) -> i16 {
  %0 = arith.extsi %arg0 : i8 to i16
  %1 = arith.addi %0, %arg1 : i16
  return %1 : i16
}
