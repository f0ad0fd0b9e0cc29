// [SelectionDAG] umax(x, 0) - umin(x, 0) on i64 lanes is expanded to a signed abs, which negates an x whose top bit is set
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:explore", "backend": "llvm:O2,target=x86-64,cpu=sandybridge,codegen-only,load=integer", "pipeline": "vector-packed", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 4294967940}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "right", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "llvm:codegen"
// difftest-cause: "code for sandybridge alone"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"opcodes": ["minmax", "sub"], "lanes": 4, "lane_bits": 64, "right_on": "x86-64-v2"}
// difftest-observed: [[0, 4611686018427387904, 0, 1]]
// difftest-learned-timeout: 1.6
// difftest-right: ["llvm:O2,target=x86-64,cpu=sandybridge,codegen-only,load=integer / bytes", "llvm:O2,target=x86-64,cpu=sandybridge,codegen-only,load=integer / packed", "llvm:O2,target=x86-64,cpu=sandybridge,codegen-only,load=integer / i32", "llvm:O2,target=x86-64,cpu=sandybridge,codegen-only,load=integer / packed-i32", "llvm:O2,target=x86-64,cpu=sandybridge,codegen-only,load=integer / fused", "llvm:O2,cpu=x86-64-v2,target=x86-64,codegen-only,load=integer / vector-packed", "llvm:O2,cpu=x86-64,target=x86-64,codegen-only,load=integer / vector-packed"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 1, "index": 644, "options": ["-b", "llvm:explore"]}
// difftest-upstream: "no report found"
// difftest-analysis: "The DAG combiner forms `abdu`, and with AVX alone it is split, so one half is `abdu(x, 0)`. `TargetLowering::expandABD` gives `abs(sub(a, b))` whenever the subtraction cannot overflow, and for `abdu` it seems to ask only about unsigned overflow. A difference that has its top bit set is then negated, as the `vpsubq` and `vblendvpd` show. That code is not specific to X86. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-lld 24.0.0git": ["right", "Given the input as bitcode, `iree-lld --lto-O0` emits code that gave the expected values when we ran it, where that of IREE 3.10 gave the wrong ones."]}
// difftest-run: {"args": [[0, -4611686018427387904, 0, 0]], "expect": [[0, -4611686018427387904, 0, 1]]}
func.func @main(%arg0: vector<4xi64>) -> vector<4xi64> {
  %0 = arith.constant dense<[0, 0, 0, 1]> : vector<4xi64>
  %1 = arith.maxui %0, %arg0 : vector<4xi64>
  %2 = arith.minui %0, %arg0 : vector<4xi64>
  %3 = arith.subi %1, %2 : vector<4xi64>
  return %3 : vector<4xi64>
}
