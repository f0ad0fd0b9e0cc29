// VMVX does narrow arithmetic in i32 without first extending as the op needs
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:vmvx,storage=packed", "backend": "iree:vmvx,storage=packed", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [-1, 7], "expect": [-2]}
func.func @main(%arg0: i8, %arg1: i8) -> i8 {
  %0 = arith.shrui %arg0, %arg1 : i8
  %1 = arith.xori %0, %arg0 : i8
  return %1 : i8
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:vmvx,storage=bytes", "backend": "iree:vmvx,storage=bytes", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [1, 0], "expect": [1]}
func.func @main(%arg0: i1, %arg1: i1) -> i1 {
  %0 = arith.minsi %arg0, %arg1 : i1
  return %0 : i1
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:vmvx,storage=bytes", "backend": "iree:vmvx,storage=bytes", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-32768, 32766], [256, 256]], "expect": [[128, 127]]}
func.func @main(%arg0: vector<2xi16>, %arg1: vector<2xi16>) -> vector<2xi16> {
  %0 = arith.divui %arg0, %arg1 : vector<2xi16>
  return %0 : vector<2xi16>
}
