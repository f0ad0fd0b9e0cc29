// An affine.for that carries a tensor crashes CloneToConsumers, where an op that is not supported should be refused
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "iree:llvm-cpu,cpu=generic", "backend": "iree:llvm-cpu,cpu=generic,storage=bytes", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "wrong", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-message: "iree-compile died of SIGSEGV in iree:CloneToConsumers"
// difftest-blame: "iree:CloneToConsumers"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "ending": "SIGSEGV"}
// difftest-learned-timeout: 15.7
// difftest-right: []
// difftest-versions: {"iree-compile": "3.14.0rc20261115", "commit": "5332c68297a6", "assertions": "off", "iree-base-runtime": "3.14.0", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-counted: false
// difftest-found: "2026-12-27"
// difftest-run: {"args": [1], "expect": [2]}
func.func @main(%arg0: i8) -> i8 {
  %3 = affine.for %0 = 0 to 1 iter_args(%1 = %arg0) -> (i8) {
    %2 = arith.addi %1, %1 : i8
    affine.yield %2 : i8
  }
  return %3 : i8
}
