// EmulateNarrowType cannot legalise the vector.maskedload for the tail of 10 x i4
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "failed to legalize operation 'vector.maskedload' that was explicitly marked illegal"
// difftest-blame: "iree:EmulateNarrowType"
// difftest-cell: {"label": "iree:llvm-cpu", "backend": "iree:llvm-cpu,cpu=znver3,storage=packed", "pipeline": "source", "passes": [], "junk": 90194313223}
// difftest-right: ["iree:vmvx / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 21, "index": 7, "options": ["-b", "iree:llvm-cpu"]}
// difftest-upstream: "not searched"
// difftest-found: "2026-12-25"
// difftest-counted: false
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<10xi4>) -> vector<10xi8> {
  %0 = arith.extui %arg0 : vector<10xi4> to vector<10xi8>
  return %0 : vector<10xi8>
}

// -----

// EmulateNarrowType cannot legalise the vector.maskedstore for the tail of 10 x i4
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "failed to legalize operation 'vector.maskedstore' that was explicitly marked illegal"
// difftest-blame: "iree:EmulateNarrowType"
// difftest-cell: {"label": "iree:llvm-cpu", "backend": "iree:llvm-cpu,cpu=znver3,storage=bytes", "pipeline": "source", "passes": [], "junk": 90194313220}
// difftest-right: ["iree:vmvx / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 21, "index": 4, "options": ["-b", "iree:llvm-cpu"]}
// difftest-found: "2026-12-25"
// difftest-counted: false
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1]]}
func.func @main(%arg0: vector<10xi16>) -> vector<10xi4> {
  %0 = arith.trunci %arg0 : vector<10xi16> to vector<10xi4>
  return %0 : vector<10xi4>
}

// -----

// EmulateNarrowType cannot legalise the memref.get_global of an i4 constant
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "failed to legalize operation 'memref.get_global' that was explicitly marked illegal"
// difftest-blame: "iree:EmulateNarrowType"
// difftest-cell: {"label": "iree:llvm-cpu", "backend": "iree:llvm-cpu,cpu=znver3,storage=packed", "pipeline": "source", "passes": [], "junk": 90194313217}
// difftest-right: []
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 21, "index": 1, "options": ["-b", "iree:llvm-cpu"]}
// difftest-found: "2026-12-25"
// difftest-counted: false
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[0, 0, 0, 0, 0, 0, -1, -1]]}
func.func @main(%arg0: vector<8xi4>) -> vector<8xi4> {
  %0 = arith.constant dense<[1, 1, 1, 1, 1, 1, 0, 0]> : vector<8xi4>
  %1 = arith.addi %arg0, %0 : vector<8xi4>
  return %1 : vector<8xi4>
}

// -----

// EmulateNarrowType cannot legalise a memref.subview of i2 at a run-time offset
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "failed to legalize operation 'memref.subview' that was explicitly marked illegal"
// difftest-blame: "iree:EmulateNarrowType"
// difftest-cell: {"label": "iree:vmvx", "backend": "iree:vmvx,storage=packed", "pipeline": "source", "passes": [], "junk": 90194313243}
// difftest-right: ["iree:llvm-cpu / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 21, "index": 27, "options": ["-b", "iree:vmvx"]}
// difftest-found: "2026-12-25"
// difftest-counted: false
// difftest-run: {"args": [[1, 1, 1, 1], 3], "expect": [1]}
func.func @main(%arg0: vector<4xi2>, %arg1: index) -> i8 {
  %0 = arith.extui %arg0 : vector<4xi2> to vector<4xi8>
  %1 = vector.extract %0[%arg1] : i8 from vector<4xi8>
  return %1 : i8
}
