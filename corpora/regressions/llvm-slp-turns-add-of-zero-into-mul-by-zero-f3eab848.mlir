// SLP packs x + 0 with a mul as x * 0, where it needs x * 1
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:explore", "backend": "llvm:O2,cpu=x86-64,slp-threshold=-20,load=integer,passes=slp-vectorizer", "pipeline": "vector", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 51539607810}
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "right", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "llvm:slp-vectorizer"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "llvm:constant-folder", "opcodes": ["add"]}
// difftest-observed: [0]
// difftest-learned-timeout: 1.4
// difftest-right: ["llvm:O2,cpu=x86-64,slp-threshold=-20,passes=slp-vectorizer,load=integer / bytes", "llvm:O2,cpu=x86-64,slp-threshold=-20,passes=slp-vectorizer,load=integer / packed", "llvm:O2,cpu=x86-64,slp-threshold=-20,passes=slp-vectorizer,load=integer / i32", "llvm:O2,cpu=x86-64,slp-threshold=-20,passes=slp-vectorizer,load=integer / packed-i32", "llvm:O2,cpu=x86-64,slp-threshold=-20,passes=slp-vectorizer,load=integer / fused", "llvm:O2,cpu=x86-64,slp-threshold=-20,passes=slp-vectorizer,load=integer,codegen-only / vector", "llvm:O2,cpu=x86-64,passes=slp-vectorizer,load=integer / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 12, "index": 258, "options": ["-b", "llvm:explore"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/180456"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/180457"
// difftest-analysis: "The vectorizer may rewrite an instruction that does nothing with another opcode, so that a bundle has one opcode. It keeps the constant 0 when the new opcode is `mul`, whose identity is 1. `-slp-threshold` only makes so small a tree worth packing. (This analysis is model-labelled.)"
// difftest-run: {"args": [1, 0], "expect": [1]}
func.func @main(%arg0: i8, %arg1: i8) -> i8 {
  %0 = arith.constant 0 : i8
  %1 = arith.addi %arg0, %0 : i8
  %2 = arith.muli %arg1, %0 : i8
  %3 = arith.addi %1, %2 : i8
  return %3 : i8
}
