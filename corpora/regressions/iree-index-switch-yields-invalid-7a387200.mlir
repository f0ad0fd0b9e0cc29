// ConvertToStream makes an invalid scf.index_switch when it yields a tensor; it has no pattern for that op, which should be refused
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "iree:llvm-cpu,cpu=generic", "backend": "iree:llvm-cpu,cpu=generic,storage=bytes", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "wrong", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-message: "'scf.index_switch' op expected each region to return 1 values, but default region returns 2"
// difftest-blame: "iree:ConvertToStream"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'scf.index_switch' op expected each region to return N values, but default region returns N"}}
// difftest-learned-timeout: 5.3
// difftest-right: []
// difftest-versions: {"iree-compile": "3.14.0rc20261115", "commit": "5332c68297a6", "assertions": "off", "iree-base-runtime": "3.14.0", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-27"
// difftest-analysis: "The error shows each `scf.yield` converted to a resource and its size, while the switch still has its one tensor result. So the conversion seems to have no pattern for `scf.index_switch`, which is a missing feature. A `cf.switch` on tensors compiles and is right. (This analysis is model-labelled.)"
// difftest-upstream: "no report found"
// difftest-counted: false
// difftest-run: {"args": [1, -55, 15], "expect": [-55]}
func.func @main(%arg0: index, %arg1: i8, %arg2: i8) -> i8 {
  %0 = scf.index_switch %arg0 -> i8
  case 1 {
    scf.yield %arg1 : i8
  }
  case 0 {
    scf.yield %arg2 : i8
  }
  default {
    scf.yield %arg1 : i8
  }
  return %0 : i8
}
