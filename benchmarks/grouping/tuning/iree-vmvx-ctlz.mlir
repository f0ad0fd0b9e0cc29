// VMVX counts the leading zeros of a narrow integer in 32 bits
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:vmvx,storage=bytes", "backend": "iree:vmvx,storage=bytes", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [0, 0], "expect": [8]}
func.func @main(%arg0: i8, %arg1: i8) -> i8 {
  %0 = math.ctlz %arg0 : i8
  %1 = arith.addi %0, %arg1 : i8
  return %1 : i8
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:vmvx,storage=bytes", "backend": "iree:vmvx,storage=bytes", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[0, 0, 0]], "expect": [[16, 16, 16]]}
func.func @main(%arg0: vector<3xi16>) -> vector<3xi16> {
  %0 = math.ctlz %arg0 : vector<3xi16>
  return %0 : vector<3xi16>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:vmvx,storage=packed", "backend": "iree:vmvx,storage=packed", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[0, 0, 0, 0]], "expect": [[8, 8, 8, 8]]}
func.func @main(%arg0: tensor<4xi8>) -> tensor<4xi32> {
  %0 = math.ctlz %arg0 : tensor<4xi8>
  %1 = arith.extui %0 : tensor<4xi8> to tensor<4xi32>
  return %1 : tensor<4xi32>
}
