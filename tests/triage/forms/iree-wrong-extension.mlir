// VMVX does narrow arithmetic in i32 without first extending as the op needs: shrui of the i8 -128 by 1 gives -64
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:vmvx", "backend": "iree:vmvx,storage=packed", "pipeline": "source", "passes": [], "junk": 90194313235}
// difftest-run: {"args": [-128, 1], "expect": [64]}
func.func @main(%arg0: i8, %arg1: i8) -> i8 {
  %0 = arith.shrui %arg0, %arg1 : i8
  return %0 : i8
}

// -----

// VMVX takes a true i1 as 1 in signed ops, so minsi of true and false gives false
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:vmvx", "backend": "iree:vmvx,storage=bytes", "pipeline": "source", "passes": [], "junk": 90194313228}
// difftest-run: {"args": [1, 0], "expect": [1]}
func.func @main(%arg0: i1, %arg1: i1) -> i1 {
  %0 = arith.minsi %arg0, %arg1 : i1
  return %0 : i1
}
