// With load-store, the lanes of <2 x i24> are stored four bytes apart, and past the end of the vector
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64,passes=instcombine+scalarizer<load-store>,load=integer", "backend": "llvm:O2,cpu=x86-64,load=integer,passes=instcombine+scalarizer<load-store>", "pipeline": "vector", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 8589935162}
// difftest-builds: {"llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "llvm:scalarizer"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "llvm:constant-folder", "opcodes": ["+getelementptr", "+load", "+trunc"]}
// difftest-observed: [[19579, -30821, 3]]
// difftest-learned-timeout: 1.9
// difftest-right: ["llvm:O2,cpu=x86-64,load=integer,passes=instcombine+scalarizer<load-store> / bytes", "llvm:O2,cpu=x86-64,load=integer,passes=instcombine+scalarizer<load-store> / packed", "llvm:O2,cpu=x86-64,load=integer,passes=instcombine+scalarizer<load-store> / i32", "llvm:O2,cpu=x86-64,load=integer,passes=instcombine+scalarizer<load-store> / packed-i32", "llvm:O2,cpu=x86-64,load=integer,passes=instcombine+scalarizer<load-store> / fused", "llvm:O2,cpu=x86-64,load=integer,passes=instcombine+scalarizer<load-store>,codegen-only / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "Each lane's address is a `getelementptr i24`, which steps by the type's allocation size, 4 bytes, while the lanes of a vector are packed 3 bytes apart. `getVectorLayout` checks only that a lane's size equals its store size. It should check the allocation size too, or step in bytes. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-lld 24.0.0git": ["wrong", "Given the input as bitcode, `iree-lld --lto-O0` with `--lto-newpm-passes='scalarizer<load-store>'` makes the same `getelementptr i24`."]}
// difftest-run: {"args": [[-6599557, 3]], "expect": [[19579, 923, 0]]}
func.func @main(%arg0: vector<2xi24>) -> vector<3xi16> {
  %0 = vector.bitcast %arg0 : vector<2xi24> to vector<3xi16>
  return %0 : vector<3xi16>
}
