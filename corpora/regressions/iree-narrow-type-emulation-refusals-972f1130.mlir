// EmulateNarrowType cannot legalise the vector.maskedload for the tail of 10 x i4, among other ops
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-message: "failed to legalize operation 'vector.maskedload' that was explicitly marked illegal"
// difftest-blame: "iree:EmulateNarrowType"
// difftest-root: "iree:EmulateNarrowType lacks patterns"
// difftest-cell: {"label": "iree:llvm-cpu", "backend": "iree:llvm-cpu,cpu=znver3,storage=packed", "pipeline": "source", "passes": [], "junk": 90194313223}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "cannot tell", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-right: ["iree:vmvx,storage=packed / source"]
// difftest-versions: {"iree-base-compiler": "3.14.0", "iree-base-runtime": "3.14.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 21, "index": 7, "options": ["-b", "iree:llvm-cpu"]}
// difftest-counted: false
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<10xi4>) -> vector<10xi8> {
  %0 = arith.extui %arg0 : vector<10xi4> to vector<10xi8>
  return %0 : vector<10xi8>
}
