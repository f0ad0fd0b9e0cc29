// trunci from i2 to packed i1 gives zeros, as the byte is built with shifts in i2; counted under MLIR's bitcast rewrite
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "iree:llvm-cpu/packed-i1"
// difftest-cause: "a wrong value from arith.trunci at i1 width"
// difftest-cell: {"label": "iree:llvm-cpu", "backend": "iree:llvm-cpu,cpu=znver3,storage=packed", "pipeline": "source", "passes": [], "junk": 94489280603}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "cannot tell", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-observed: [[0, 0, 0, 0, 0, 0, 0, 0]]
// difftest-right: ["iree:vmvx,storage=packed / source", "iree:llvm-cpu,cpu=znver3,storage=bytes / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 22, "index": 91, "options": ["-b", "iree:llvm-cpu", "--types=i1,i2,i4,i8"]}
// difftest-counted: false
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 1]], "expect": [[0, 0, 0, 0, 0, 0, 0, 1]]}
func.func @main(%arg0: vector<8xi2>) -> vector<8xi1> {
  %0 = arith.trunci %arg0 : vector<8xi2> to vector<8xi1>
  return %0 : vector<8xi1>
}

// -----

// trunci from i4 to i2 gives zeros, as the byte is built with shifts in i4; counted under MLIR's bitcast rewrite
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "iree:llvm-cpu"
// difftest-cause: "a wrong value from arith.trunci at odd width"
// difftest-cell: {"label": "iree:llvm-cpu", "backend": "iree:llvm-cpu,cpu=znver3,storage=bytes", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "cannot tell", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-observed: [[0, 0, 0, 0]]
// difftest-right: ["iree:vmvx,storage=bytes / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-counted: false
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[0, 1, 0, 0]], "expect": [[0, 1, 0, 0]]}
func.func @main(%arg0: vector<4xi4>) -> vector<4xi2> {
  %0 = arith.trunci %arg0 : vector<4xi4> to vector<4xi2>
  return %0 : vector<4xi2>
}
