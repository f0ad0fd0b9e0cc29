// x86 combineToExtendBoolVectorInReg asserts on zext of an i9 bitcast to <9 x i1>: 9 lanes are no multiple of 8
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "combineToExtendBoolVectorInReg: Assertion `(NumElts % EltSizeInBits) == 0 && \"Unexpected integer scale\"' failed"
// difftest-blame: "llvm:codegen"
// difftest-cause: "casts and moves on <9 x i1>"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64,codegen-only", "backend": "llvm:O2,cpu=x86-64,codegen-only,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 81604378646}
// difftest-right: ["llvm:O2,cpu=x86-64,codegen-only,load=integer / bytes", "llvm:O2,cpu=x86-64,codegen-only,load=integer / packed", "llvm:O2,cpu=x86-64,codegen-only,load=integer / i32", "llvm:O2,cpu=x86-64,codegen-only,load=integer / packed-i32", "llvm:O2,cpu=x86-64,codegen-only,load=integer / fused", "llvm:O2,cpu=x86-64,codegen-only,load=integer / vector", "llvm:O2,cpu=x86-64,codegen-only,load=vector / vector-packed"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 19, "index": 22, "options": ["-b", "llvm:O2,cpu=x86-64,codegen-only", "-b", "llvm:O2,cpu=x86-64-v2,codegen-only", "-b", "llvm:O2,cpu=x86-64-v3,codegen-only"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0, 0]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<9xi1>) -> vector<9xi8> {
  %0 = arith.extui %arg0 : vector<9xi1> to vector<9xi8>
  return %0 : vector<9xi8>
}
