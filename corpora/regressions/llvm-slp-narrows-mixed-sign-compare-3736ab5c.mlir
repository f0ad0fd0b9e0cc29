// SLP narrows icmp slt of two zexts of i16 to an i16 compare, where values from 32768 up are negative
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64,passes=slp-vectorizer,load=integer", "backend": "llvm:O2,cpu=x86-64,load=integer,passes=slp-vectorizer", "pipeline": "vector", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 12884901966}
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "right", "llvm 21.1.8": "right", "llvm 22.1.8": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "llvm:slp-vectorizer"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "llvm:constant-folder", "opcodes": ["icmp", "or", "select"]}
// difftest-observed: [[32768, 0, 32768, 32768]]
// difftest-learned-timeout: 1.7
// difftest-right: ["llvm:O2,cpu=x86-64,load=integer,passes=slp-vectorizer / bytes", "llvm:O2,cpu=x86-64,load=integer,passes=slp-vectorizer / packed", "llvm:O2,cpu=x86-64,load=integer,passes=slp-vectorizer / i32", "llvm:O2,cpu=x86-64,load=integer,passes=slp-vectorizer / packed-i32", "llvm:O2,cpu=x86-64,load=integer,passes=slp-vectorizer / fused", "llvm:O2,cpu=x86-64,load=integer,passes=slp-vectorizer,codegen-only / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-upstream: "probably https://github.com/llvm/llvm-project/issues/221240"
// difftest-analysis: "The minimum bit width analysis finds that both operands fit 16 bits as unsigned values, and the compare is then done on `<2 x i16>` with its predicate still `slt`. It may stay narrow only if the predicate matches the operands' signedness. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-lld 24.0.0git": ["right", "Given the input as bitcode, `iree-lld --lto-O0` with `--lto-newpm-passes=slp-vectorizer` extends the operands back to i64 before the compare, where that of IREE 3.10 does not."]}
// difftest-fix: "https://github.com/llvm/llvm-project/pull/221336"
// difftest-related: "https://github.com/llvm/llvm-project/issues/221240, which that change closed, compares a `zext` with a `sext`. This input has two `zext`s."
// difftest-run: {"args": [-32768, 0, [0, 0, 0, 0]], "expect": [[32768, 0, 32768, 0]]}
func.func @main(%arg0: i16, %arg1: i16, %arg2: vector<4xi64>) -> vector<4xi64> {
  %0 = arith.constant 0 : i16
  %1 = arith.extui %0 : i16 to i64
  %2 = arith.extui %arg0 : i16 to i64
  %3 = arith.cmpi slt, %1, %2 : i64
  %4 = arith.select %3, %1, %2 : i64
  %5 = arith.ori %4, %2 : i64
  %6 = arith.extui %0 : i16 to i64
  %7 = arith.extui %arg1 : i16 to i64
  %8 = arith.cmpi slt, %6, %7 : i64
  %9 = arith.select %8, %6, %7 : i64
  %10 = arith.ori %9, %7 : i64
  %11 = arith.ori %4, %2 : i64
  %12 = vector.insert %5, %arg2[0] : i64 into vector<4xi64>
  %13 = vector.insert %10, %12[1] : i64 into vector<4xi64>
  %14 = vector.insert %11, %13[2] : i64 into vector<4xi64>
  %15 = vector.insert %4, %14[3] : i64 into vector<4xi64>
  return %15 : vector<4xi64>
}

// -----

// The SLP vectoriser narrows a compare of a zext with a sext to a signed i16 one; from a report, not from a campaign
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64", "backend": "llvm:O2,cpu=x86-64,load=integer", "pipeline": "fused", "passes": ["lower-control", "lower-tosa", "lower-linalg", "fold", "cse", "dce", "outline", "lower-table", "lower-bitcast", "expand-arith", "fuse", "cse", "dce", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 0}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "wrong", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-message: "wrong values"
// difftest-blame: "llvm:slp-vectorizer"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "llvm:constant-folder", "opcodes": ["icmp", "xor"]}
// difftest-observed: [32769]
// difftest-learned-timeout: 1.6
// difftest-right: ["llvm:O2,cpu=x86-64 / bytes", "llvm:O2,cpu=x86-64 / packed", "llvm:O2,cpu=x86-64 / i32", "llvm:O2,cpu=x86-64 / packed-i32", "llvm:O0,cpu=x86-64 / fused"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-counted: false
// difftest-found: "2026-12-27"
// difftest-run: {"args": [[-32768, 0], [0, 0]], "expect": [32768]}
func.func @main(%arg0: vector<2xi16>, %arg1: vector<2xi16>) -> i32 {
  %0 = vector.extract %arg0[0] : i16 from vector<2xi16>
  %1 = vector.extract %arg0[1] : i16 from vector<2xi16>
  %2 = vector.extract %arg1[0] : i16 from vector<2xi16>
  %3 = vector.extract %arg1[1] : i16 from vector<2xi16>
  %4 = arith.extui %0 : i16 to i32
  %5 = arith.extui %1 : i16 to i32
  %6 = arith.extsi %2 : i16 to i32
  %7 = arith.extsi %3 : i16 to i32
  %8 = arith.cmpi slt, %4, %6 : i32
  %9 = arith.cmpi slt, %5, %7 : i32
  %10 = arith.extui %8 : i1 to i32
  %11 = arith.extui %9 : i1 to i32
  %12 = arith.xori %10, %4 : i32
  %13 = arith.xori %11, %5 : i32
  %14 = arith.addi %12, %13 : i32
  return %14 : i32
}
