// foldBitcastExtElt miscompiles extractelement of a bitcast of <2 x i3> to <3 x i2>, where a lane spans two source lanes
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64,passes=scalarizer<load-store>+instcombine,load=vector", "backend": "llvm:O2,cpu=x86-64,load=vector,passes=scalarizer<load-store>+instcombine", "pipeline": "vector", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 4294967431}
// difftest-builds: {"llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "llvm:instcombine"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "llvm:constant-folder", "opcodes": ["-extractelement", "-zext", "+and"]}
// difftest-observed: [[0, 0, 0]]
// difftest-learned-timeout: 2.0
// difftest-right: ["llvm:O2,cpu=x86-64,load=vector,passes=scalarizer<load-store>+instcombine / bytes", "llvm:O2,cpu=x86-64,load=vector,passes=scalarizer<load-store>+instcombine / packed", "llvm:O2,cpu=x86-64,load=vector,passes=scalarizer<load-store>+instcombine / i32", "llvm:O2,cpu=x86-64,load=vector,passes=scalarizer<load-store>+instcombine / packed-i32", "llvm:O2,cpu=x86-64,load=vector,passes=scalarizer<load-store>+instcombine / fused", "llvm:O2,cpu=x86-64,load=vector,passes=scalarizer<load-store>+instcombine,codegen-only / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "`foldBitcastExtElt` finds the inserted value that holds a lane with `NarrowingRatio = NumElts / NumSrcElts`, and does not check that this divides. Here 3 / 2 is 1, so lane 1 becomes the low two bits of the second value, though its low bit is the top bit of the first. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-lld 24.0.0git": ["wrong", "Given the input as bitcode, `iree-lld --lto-O0` with `--lto-newpm-passes=instcombine` also takes lane 1 from the second value alone."]}
// difftest-run: {"args": [[-4, 0]], "expect": [[0, 1, 0]]}
func.func @main(%arg0: vector<2xi3>) -> vector<3xi2> {
  %0 = vector.bitcast %arg0 : vector<2xi3> to vector<3xi2>
  return %0 : vector<3xi2>
}
