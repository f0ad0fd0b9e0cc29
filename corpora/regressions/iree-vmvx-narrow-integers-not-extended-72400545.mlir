// VMVX does narrow arithmetic in i32 without first extending as the op needs: shrui of the i8 -128 by 1 gives -64
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "iree:vmvx"
// difftest-cause: "a wrong value from an unsigned op at machine width"
// difftest-cell: {"label": "iree:vmvx", "backend": "iree:vmvx,storage=packed", "pipeline": "source", "passes": [], "junk": 90194313235}
// difftest-observed: [-64]
// difftest-right: ["iree:llvm-cpu / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 21, "index": 19, "options": ["-b", "iree:vmvx"]}
// difftest-found: "2026-12-25"
// difftest-run: {"args": [-128, 1], "expect": [64]}
func.func @main(%arg0: i8, %arg1: i8) -> i8 {
  %0 = arith.shrui %arg0, %arg1 : i8
  return %0 : i8
}

// -----

// VMVX takes a true i1 as 1 in signed ops, so minsi of true and false gives false
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "iree:vmvx"
// difftest-cause: "a wrong value from a signed op at i1 width"
// difftest-cell: {"label": "iree:vmvx", "backend": "iree:vmvx,storage=bytes", "pipeline": "source", "passes": [], "junk": 90194313228}
// difftest-observed: [0]
// difftest-right: ["iree:llvm-cpu / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 21, "index": 12, "options": ["-b", "iree:vmvx"]}
// difftest-found: "2026-12-25"
// difftest-run: {"args": [1, 0], "expect": [1]}
func.func @main(%arg0: i1, %arg1: i1) -> i1 {
  %0 = arith.minsi %arg0, %arg1 : i1
  return %0 : i1
}

// -----

// VMVX gives 0 for the i4 divui of 11 by the constant 8
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "iree:vmvx"
// difftest-cause: "a wrong value from an unsigned op at odd width"
// difftest-cell: {"label": "iree:vmvx", "backend": "iree:vmvx,storage=bytes", "pipeline": "source", "passes": [], "junk": 98784247832}
// difftest-observed: [[0, 0]]
// difftest-right: ["iree:llvm-cpu / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 23, "index": 24, "options": ["-b", "iree:vmvx"]}
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[0, -5]], "expect": [[0, 1]]}
func.func @main(%arg0: tensor<2xi4>) -> tensor<2xi4> {
  %0 = arith.constant dense<-8> : tensor<2xi4>
  %1 = arith.divui %arg0, %0 : tensor<2xi4>
  return %1 : tensor<2xi4>
}

// -----

// VMVX reads out of bounds in a tosa.table whose i8 input is a cast from i32
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "runtime: OUT_OF_RANGE; out-of-bounds access detected (offset=N, length=N, alignment=N, buffer length=N)"
// difftest-blame: "iree:vmvx"
// difftest-cell: {"label": "iree:vmvx", "backend": "iree:vmvx,storage=bytes", "pipeline": "source", "passes": [], "junk": 98784247846}
// difftest-right: ["iree:llvm-cpu / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 23, "index": 38, "options": ["-b", "iree:vmvx"]}
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[[3, -1236274615, 6, -2128356853, 2, 13123377, 3, 6], [1, 1, 138798713, 249995042, 1, 2, 39429, 2], [29, -213110948, 2, 123289364, 4, 2, 2, 1], [402201282, 2, 2, 2, 2, 3, 9, 3]], [16, 27, 3, -128, -69, 7, 1, 8, 64, -36, 8, 4, -25, -86, -1, -58, -1, -34, 1, 114, -96, -46, 127, 15, 121, 42, -53, -27, 7, -108, 85, -31, -127, 104, -76, 37, 83, -1, -8, -40, 7, 48, 87, -52, -81, -91, 0, -63, -125, -22, 0, 19, 126, -1, -1, -27, -1, -128, -92, -29, -128, -8, -128, -97, -1, 124, -51, 1, 1, -86, -47, -128, 81, -92, 127, 103, 0, 0, 68, 1, -1, 15, 90, -128, -31, -9, -24, 74, 1, -33, -8, -9, 15, -91, -128, 7, 82, 127, -57, 81, -2, -27, 106, -128, 16, 92, 16, -40, 108, -128, -32, 80, 127, 118, 0, -21, -2, -127, -128, -128, -25, -9, 22, 127, 0, -120, -21, -9, 65, 53, 15, -127, -41, -51, 126, 104, 2, 126, -1, -45, -53, 126, -127, -73, 7, 8, -127, 121, 61, -57, -2, -29, 126, 3, -24, -86, -128, 64, 16, -91, 45, -8, 1, 57, 0, 0, 0, 100, -67, 0, -59, 1, 74, 0, -127, 2, -8, -83, 8, -9, 1, 85, 117, 25, 126, -27, -46, 1, 62, -84, -76, -95, -48, -128, -103, -128, -25, 127, 1, -80, -42, -79, -128, 0, 1, 27, 34, 39, -124, 2, 80, 68, -12, -9, -86, -1, 0, 109, -125, -31, 111, 24, 60, 27, 29, -15, 1, 63, 8, -50, 1, 0, -110, 1, -127, 15, 1, 99, -82, 37, 2, -128, 8, -74, -127, 15, 48, -128, 8, 99, 64, -56, 7, -8, 5, -128]], "expect": [[[-127, -79, 126, -45, 15, -83, -127, 126], [53, 53, 99, 1, 53, 15, -51, 15], [64, 111, 15, 61, -41, 15, 15, 53], [-51, 15, 15, 15, 15, -127, 126, -127]]]}
func.func @main(%arg0: tensor<4x8xi32>, %arg1: tensor<256xi8>) -> tensor<4x8xi8> {
  %0 = tosa.cast %arg0 : (tensor<4x8xi32>) -> tensor<4x8xi8>
  %1 = tosa.table %0, %arg1 : (tensor<4x8xi8>, tensor<256xi8>) -> tensor<4x8xi8>
  return %1 : tensor<4x8xi8>
}
