// [DAGCombiner] smin of <1 x i2> is scalarized to i8 without sign extension
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,cpu=x86-64-v3", "backend": "llvm:O0,cpu=x86-64-v3,load=integer", "pipeline": "vector", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 0}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "wrong", "llvm 19.1.7": "wrong", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "llvm:codegen"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"opcodes": ["minmax"], "lanes": 1, "lane_bits": 2}
// difftest-observed: [[0]]
// difftest-learned-timeout: 1.5
// difftest-right: ["llvm:O0,cpu=x86-64-v3 / bytes", "llvm:O0,cpu=x86-64-v3 / packed", "llvm:O0,cpu=x86-64-v3 / i32", "llvm:O0,cpu=x86-64-v3 / packed-i32", "llvm:O0,cpu=x86-64-v3 / fused", "llvm:O2,cpu=x86-64-v3 / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-27"
// difftest-analysis: "A `<1 x i2>` that crosses blocks is copied as `i8 = extract_vector_elt`. `-debug-only=dagcombine` shows that extract of the `smin` scalarized to `i8 = smin x, Constant:i8<2>`: the op is done in the wider result type, where -2 has become 2 and the high bits of `x` are arbitrary. Scalarizing a binary op through an extract is valid only if the result type is the element type. Returning the `smin` gives the same `cmpb $2`. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-lld 24.0.0git": ["wrong", "Given the input as bitcode, `iree-lld --lto-O0` emits the same instructions as `llc` 22.1.8."]}
// difftest-related: "That issue has the same fault of `scalarizeExtractedBinOp` with a rotate on RISC-V, and https://github.com/llvm/llvm-project/pull/221165 proposes a fix. The input here shows it with `smin` on X86."
// difftest-upstream: "https://github.com/llvm/llvm-project/issues/221100"
// difftest-run: {"args": [[0], [0]], "expect": [[-2]]}
func.func @main(%arg0: vector<1xi2>, %arg1: vector<1xi2>) -> vector<1xi2> {
  %0 = arith.constant dense<-2> : vector<1xi2>
  %1 = arith.minsi %arg0, %0 : vector<1xi2>
  %2 = arith.constant 1 : index
  %3 = arith.constant 0 : index
  %6 = scf.for %4 = %3 to %3 step %2 iter_args(%5 = %1) -> (vector<1xi2>) {
    scf.yield %arg1 : vector<1xi2>
  }
  return %6 : vector<1xi2>
}

// -----

// The same with ashr of <1 x i2>, which is done in i8 on arbitrary high bits
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,cpu=x86-64-v3,load=integer", "backend": "llvm:O0,cpu=x86-64-v3,load=integer", "pipeline": "random", "passes": ["lower-control", "lower-tosa", "lower-trunc-to-i1", "lower-linalg", "unroll-bitcast", "vectorize", "fold", "lower-table", "expand-arith", "freeze-stores", "lower-bitcast", "access-bytes", "expand-arith"], "junk": 8710193676838}
// difftest-message: "wrong values"
// difftest-blame: "llvm:codegen"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"opcodes": ["ashr"], "lanes": 1, "lane_bits": 2}
// difftest-observed: [[1]]
// difftest-learned-timeout: 1.9
// difftest-right: ["llvm:O0,cpu=x86-64-v3,load=integer / bytes", "llvm:O0,cpu=x86-64-v3,load=integer / packed", "llvm:O0,cpu=x86-64-v3,load=integer / i32", "llvm:O0,cpu=x86-64-v3,load=integer / packed-i32", "llvm:O0,cpu=x86-64-v3,load=integer / fused", "llvm:O2,cpu=x86-64-v3,load=integer / random"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 2028, "index": 550, "options": ["-b", "llvm:O0"]}
// difftest-run: {"args": [[-2]], "expect": [[-1]]}
func.func @main(%arg0: vector<1xi2>) -> vector<1xi2> {
  %0 = arith.constant 1 : index
  %1 = arith.constant dense<1> : vector<1xi2>
  %2 = arith.shrsi %arg0, %1 : vector<1xi2>
  %3 = arith.constant 0 : index
  %6 = scf.for %4 = %3 to %0 step %0 iter_args(%5 = %2) -> (vector<1xi2>) {
    scf.yield %5 : vector<1xi2>
  }
  return %6 : vector<1xi2>
}

// -----

// The same with lshr of <1 x i2>, which is done in i8 on arbitrary high bits
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O0,cpu=x86-64-v3,load=integer", "backend": "llvm:O0,cpu=x86-64-v3,load=integer", "pipeline": "vector-packed", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 8710193676838}
// difftest-message: "wrong values"
// difftest-blame: "llvm:codegen"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"opcodes": ["lshr"], "lanes": 1, "lane_bits": 2}
// difftest-observed: [[-2]]
// difftest-failing-run: 5
// difftest-learned-timeout: 1.8
// difftest-right: ["llvm:O0,cpu=x86-64-v3,load=integer / bytes", "llvm:O0,cpu=x86-64-v3,load=integer / packed", "llvm:O0,cpu=x86-64-v3,load=integer / i32", "llvm:O0,cpu=x86-64-v3,load=integer / packed-i32", "llvm:O0,cpu=x86-64-v3,load=integer / fused", "llvm:O0,cpu=x86-64-v3,load=integer / vector", "llvm:O2,cpu=x86-64-v3,load=integer / vector-packed", "llvm:O0,cpu=x86-64-v3,load=vector / vector-packed"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 2028, "index": 550, "options": ["-b", "llvm:O0"]}
// difftest-run: {"args": [[0]], "expect": [[0]]}
// difftest-run: {"args": [[0]], "expect": [[0]]}
// difftest-run: {"args": [[0]], "expect": [[0]]}
// difftest-run: {"args": [[0]], "expect": [[0]]}
// difftest-run: {"args": [[0]], "expect": [[0]]}
func.func @main(%arg0: vector<1xi2>) -> vector<1xi2> {
  %0 = arith.constant 1 : index
  %1 = arith.constant dense<1> : vector<1xi2>
  %2 = arith.shrui %arg0, %1 : vector<1xi2>
  %3 = arith.constant 0 : index
  %6 = scf.for %4 = %3 to %0 step %0 iter_args(%5 = %2) -> (vector<1xi2>) {
    scf.yield %5 : vector<1xi2>
  }
  return %6 : vector<1xi2>
}
