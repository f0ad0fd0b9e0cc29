// --convert-scf-to-cf compares only the low 32 bits of an scf.index_switch's argument
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 4294967527}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "mlir:convert-scf-to-cf"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "llvm:constant-folder", "on_source": true}
// difftest-observed: [[0, 0]]
// difftest-learned-timeout: 3.0
// difftest-right: []
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-27"
// difftest-origin: {"seed": 1, "index": 231, "options": ["-b", "mlir:plain", "--ops=structured"]}
// difftest-analysis: "The lowering casts the index to `i32` for `cf.switch`, so 2^32 takes `case 0` and not the default. (This analysis is model-labelled.)"
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/189230"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/189230"
// difftest-related: "https://github.com/llvm/llvm-project/issues/111589 reported the same truncation for the case values."
// difftest-run: {"args": [4294967296, [0, 1], [0, 0]], "expect": [[0, 1]]}
func.func @main(%arg0: index, %arg1: vector<2xi8>, %arg2: vector<2xi8>) -> vector<2xi8> {
  %0 = scf.index_switch %arg0 -> vector<2xi8>
  case 0 {
    scf.yield %arg2 : vector<2xi8>
  }
  default {
    scf.yield %arg1 : vector<2xi8>
  }
  return %0 : vector<2xi8>
}
