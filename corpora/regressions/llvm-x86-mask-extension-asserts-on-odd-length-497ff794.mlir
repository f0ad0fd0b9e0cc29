// zext of an i9 bitcast to <9 x i1> takes lane 8 from bit 0, or asserts "Unexpected integer scale"
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64,codegen-only", "backend": "llvm:O2,cpu=x86-64,codegen-only,load=integer", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "lower-control", "lower-linalg", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 81604378646}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-unchecked: ["llvm 16.0.6", "llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8", "llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "cannot tell", "llvm 19.1.7": "cannot tell", "llvm 21.1.8": "cannot tell", "llvm 22.1.8": "cannot tell", "llvm 23.1.3": "cannot tell"}
// difftest-message: "combineToExtendBoolVectorInReg: Assertion `(NumElts % EltSizeInBits) == 0 && \"Unexpected integer scale\"' failed"
// difftest-blame: "llvm:codegen"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "diagnostic": {"form": "assertion", "text": "Assertion `\"Unexpected integer scale\"' failed", "function": "combineToExtendBoolVectorInReg"}}
// difftest-learned-timeout: 1.8
// difftest-right: ["llvm:O2,cpu=x86-64,codegen-only,load=integer / bytes", "llvm:O2,cpu=x86-64,codegen-only,load=integer / packed", "llvm:O2,cpu=x86-64,codegen-only,load=integer / i32", "llvm:O2,cpu=x86-64,codegen-only,load=integer / packed-i32", "llvm:O2,cpu=x86-64,codegen-only,load=integer / fused", "llvm:O2,cpu=x86-64,codegen-only,load=integer / vector", "llvm:O2,cpu=x86-64,codegen-only,load=vector / vector-packed"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-25"
// difftest-origin: {"seed": 19, "index": 22, "options": ["-b", "llvm:O2,cpu=x86-64,codegen-only", "-b", "llvm:O2,cpu=x86-64-v2,codegen-only", "-b", "llvm:O2,cpu=x86-64-v3,codegen-only"]}
// difftest-upstream: "no report found"
// difftest-analysis: "`combineToExtendBoolVectorInReg` only asserts that the number of lanes, 9, is a multiple of the result's lane width, 8. A release build goes on, broadcasts the low byte alone, and tests lane 8 against the mask 1. It should bail out for such lengths. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-lld 24.0.0git": ["wrong", "Given the input as bitcode, `iree-lld --lto-O0` emits the same instructions as `llc` 22.1.8."]}
// difftest-related: "The same function also goes wrong on 24, 40, 48 and 56 lanes, which pass this assertion, for another reason. That fault is newer and needs AVX2. With AVX2, LLVM 19.1.7 is right on those lengths, and wrong on 9, 10, 12 and 17 lanes. Leaving alone every length that is not a power of two should avoid both."
// difftest-run: {"args": [[0, 1, 0, 1, 0, 1, 0, 1, 0]], "expect": [[0, 1, 0, 1, 0, 1, 0, 1, 0]]}
func.func @main(%arg0: vector<9xi1>) -> vector<9xi8> {
  %0 = arith.extui %arg0 : vector<9xi1> to vector<9xi8>
  return %0 : vector<9xi8>
}
