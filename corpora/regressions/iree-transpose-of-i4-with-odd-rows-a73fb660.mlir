// A transpose of i4 reads a row that starts inside a byte one element early; from a report, not from a campaign
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:llvm-cpu,cpu=generic", "backend": "iree:llvm-cpu,cpu=generic,storage=bytes", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "cannot tell", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "iree:llvm-cpu"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"on_source": true}
// difftest-observed: [[[0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0]]]
// difftest-learned-timeout: 20.0
// difftest-right: ["iree:vmvx / source"]
// difftest-versions: {"iree-compile": "3.14.0rc20261115", "commit": "5332c68297a6", "assertions": "off", "iree-base-runtime": "3.14.0", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-counted: false
// difftest-found: "2026-12-27"
// difftest-run: {"args": [[[0, 0, 0, 0, 0], [0, 1, 0, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 0]], [[0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0]]], "expect": [[[0, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0]]]}
func.func @main(%arg0: tensor<6x5xi4>, %arg1: tensor<5x6xi4>) -> tensor<5x6xi4> {
  %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<6x5xi4>) outs(%arg1 : tensor<5x6xi4>) {
  ^bb0(%0: i4, %1: i4):
    linalg.yield %0 : i4
  } -> tensor<5x6xi4>
  return %2 : tensor<5x6xi4>
}
