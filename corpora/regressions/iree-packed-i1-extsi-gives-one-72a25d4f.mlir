// extsi of packed i1 gives 1 for true; probably MLIR's extsi of a bitcast, which loses the sign too
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "iree:llvm-cpu/packed-i1"
// difftest-cause: "a wrong value from arith.extsi at i1 width"
// difftest-cell: {"label": "iree:llvm-cpu", "backend": "iree:llvm-cpu,cpu=znver3,storage=packed", "pipeline": "source", "passes": [], "junk": 4294967405}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "wrong", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-observed: [[1, 0, 0, 0, 0, 0, 0, 0]]
// difftest-right: ["iree:vmvx,storage=packed / source", "iree:llvm-cpu,cpu=znver3,storage=bytes / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 109, "options": ["-b", "iree:llvm-cpu"]}
// difftest-counted: false
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[1, 0, 0, 0, 0, 0, 0, 0]], "expect": [[-1, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<8xi1>) -> vector<8xi8> {
  %0 = arith.extsi %arg0 : vector<8xi1> to vector<8xi8>
  return %0 : vector<8xi8>
}
