// A tensor.insert at a run-time position into an argument gives zeros for the other elements
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:llvm-cpu,cpu=generic", "backend": "iree:llvm-cpu,cpu=generic,storage=bytes", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "wrong", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "iree:frontend"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"on_source": true}
// difftest-observed: [[[0], [0]]]
// difftest-learned-timeout: 18.4
// difftest-right: []
// difftest-versions: {"iree-compile": "3.14.0rc20261115", "commit": "5332c68297a6", "assertions": "off", "iree-base-runtime": "3.14.0", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-27"
// difftest-run: {"args": [0, [[0], [1]], 0, 0], "expect": [[[0], [1]]]}
func.func @main(%arg0: i64, %arg1: tensor<2x1xi64>, %arg2: index, %arg3: index) -> tensor<2x1xi64> {
  %0 = tensor.insert %arg0 into %arg1[%arg2, %arg3] : tensor<2x1xi64>
  return %0 : tensor<2x1xi64>
}
