// mlir:spirv: wrong result for divsi, cmpi, select, shrsi, extsi on i4
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:spirv", "backend": "mlir:spirv", "pipeline": "source", "passes": [], "junk": 77309411334}
// difftest-message: "wrong values"
// difftest-symptom: {"kind": "mismatch"}
// difftest-observed: [0, -1]
// difftest-pending: "it is not reduced yet"
// difftest-origin: {"seed": 18, "index": 6, "difftest": "0.1", "options": ["-b", "mlir:spirv", "--ops=straight-line"]}
// difftest-failing-run: 1
// difftest-run: {"args": [-1, -1, -1, -1], "expect": [1, -1]}
// difftest-run: {"args": [1, 0, 0, 0], "expect": [0, 0]}
// difftest-run: {"args": [-8, -8, -8, -8], "expect": [1, -8]}
// difftest-run: {"args": [-6, -3, -8, -8], "expect": [1, -8]}
// difftest-run: {"args": [2, 0, -1, -4], "expect": [1, -4]}
// difftest-run: {"args": [5, 5, 5, 5], "expect": [0, 5]}
// difftest-run: {"args": [4, 6, 3, 0], "expect": [0, 0]}
// difftest-run: {"args": [2, 3, 0, -1], "expect": [1, -1]}
// difftest-run: {"args": [-5, -1, 2, -3], "expect": [0, -3]}
// difftest-run: {"args": [-2, -8, 6, 6], "expect": [0, 6]}
// difftest-run: {"args": [1, 0, 3, -3], "expect": [0, -3]}
// difftest-run: {"args": [4, -1, -2, -2], "expect": [1, -2]}
// difftest-run: {"args": [6, 6, 6, 6], "expect": [0, 6]}
// difftest-run: {"args": [-7, 7, -4, -2], "expect": [1, -2]}
// difftest-run: {"args": [7, -1, 7, -3], "expect": [0, -3]}
// difftest-run: {"args": [1, 1, -8, -6], "expect": [1, -8]}
// difftest-run: {"args": [1, -3, -7, 3], "expect": [1, 3]}
// difftest-run: {"args": [-2, -7, -7, -8], "expect": [1, -8]}
// difftest-run: {"args": [3, -3, 1, 4], "expect": [0, 4]}
// difftest-run: {"args": [-8, 6, 0, 0], "expect": [0, 0]}
// difftest-run: {"args": [4, 3, -8, 3], "expect": [1, -8]}
// difftest-run: {"args": [-1, -1, 0, 1], "expect": [1, 1]}
// difftest-run: {"args": [-7, 6, 7, -7], "expect": [0, -7]}
// difftest-run: {"args": [-7, 7, 3, -7], "expect": [0, -7]}
// difftest-run: {"args": [-3, -1, -7, -8], "expect": [1, -8]}
// difftest-run: {"args": [5, 2, 6, -7], "expect": [0, -7]}
// difftest-run: {"args": [1, 7, -6, -6], "expect": [1, -6]}
// difftest-run: {"args": [4, 4, 4, 4], "expect": [0, 4]}
// difftest-run: {"args": [-2, 4, -2, -1], "expect": [0, -1]}
// difftest-run: {"args": [4, 3, 5, -1], "expect": [0, -1]}
// difftest-run: {"args": [4, 7, 6, 2], "expect": [0, 2]}
// difftest-run: {"args": [-2, -8, 1, -1], "expect": [1, -1]}
// difftest-run: {"args": [-4, 0, -1, 1], "expect": [1, 1]}
// difftest-run: {"args": [2, -4, -6, -5], "expect": [1, -5]}
// difftest-run: {"args": [1, -5, 0, 3], "expect": [0, 3]}
// difftest-run: {"args": [-7, -7, -7, -7], "expect": [1, -7]}
func.func @main(%arg0: i4, %arg1: i4, %arg2: i4, %arg3: i4) -> (i1, i32) {
  %0 = arith.divsi %arg1, %arg0 : i4
  %1 = arith.cmpi sgt, %0, %arg2 : i4
  %2 = arith.constant -7 : i4
  %3 = arith.cmpi sge, %arg2, %2 : i4
  %4 = arith.select %3, %arg3, %arg2 : i4
  %5 = arith.constant 0 : i4
  %6 = arith.shrsi %4, %5 exact : i4
  %7 = arith.extsi %6 : i4 to i32
  return %1, %7 : i1, i32
}
