// With SSE4A and no SSSE3, zext of <8 x i16> to <8 x i64> takes lanes 4 to 7 from lanes 0 to 3
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,target=x86-64,cpu=amdfam10,codegen-only,load=integer", "backend": "llvm:O2,target=x86-64,cpu=amdfam10,codegen-only,load=integer", "pipeline": "vector", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 8589934718}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "wrong", "llvm 19.1.7": "wrong", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "llvm:codegen"
// difftest-cause: "code for amdfam10 alone"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"lanes": 8, "lane_bits": 16, "right_on": "x86-64"}
// difftest-observed: [[0, 0, 0, 0, 0, 0, 0, 0]]
// difftest-learned-timeout: 1.7
// difftest-right: ["llvm:O2,target=x86-64,cpu=amdfam10,codegen-only,load=integer / bytes", "llvm:O2,target=x86-64,cpu=amdfam10,codegen-only,load=integer / packed", "llvm:O2,target=x86-64,cpu=amdfam10,codegen-only,load=integer / i32", "llvm:O2,target=x86-64,cpu=amdfam10,codegen-only,load=integer / packed-i32", "llvm:O2,target=x86-64,cpu=amdfam10,codegen-only,load=integer / fused", "llvm:O2,cpu=x86-64,target=x86-64,codegen-only,load=integer / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "The shuffle that extends lanes to i64 is lowered to `extrq` with the lane's offset in bits as its index, which is 64, 80 and 96 for lanes 4 to 6. `extrq` reads only the low 64 bits of its source, and only six bits of the index, so these wrap to lanes 0 to 2. The lowering should first move the high half down, or leave such offsets alone. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-lld 24.0.0git": ["wrong", "Given the input as bitcode, `iree-lld --lto-O0` emits the same `extrq` indices."]}
// difftest-run: {"args": [[0, 0, 0, 0, 0, 1, 0, 0]], "expect": [[0, 0, 0, 0, 0, 1, 0, 0]]}
func.func @main(%arg0: vector<8xi16>) -> vector<8xi64> {
  %0 = arith.extui %arg0 : vector<8xi16> to vector<8xi64>
  return %0 : vector<8xi64>
}
