// The IR constant folder turns a bitcast of <2 x i3> to <3 x i2> into a <2 x i2>, and EarlyCSE asserts on the type
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "llvm::Value::doRAUW: Assertion `New->getType() == getType() && \"replaceAllUses of value with new value of different type!\"' failed"
// difftest-blame: "llvm:early-cse"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 4294970464}
// difftest-right: ["llvm:O2,cpu=x86-64-v3,load=integer / bytes", "llvm:O2,cpu=x86-64-v3,load=integer / packed", "llvm:O2,cpu=x86-64-v3,load=integer / i32", "llvm:O2,cpu=x86-64-v3,load=integer / packed-i32", "llvm:O2,cpu=x86-64-v3,load=integer / fused"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 3168, "options": ["-b", "llvm:cpu=x86-64-v3"]}
// difftest-found: "2026-12-25"
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/179640"
// difftest-run: {"args": [], "expect": [[1, -2, 0]]}
func.func @main() -> vector<3xi2> {
  %0 = arith.constant dense<1> : vector<2xi3>
  %1 = vector.bitcast %0 : vector<2xi3> to vector<3xi2>
  return %1 : vector<3xi2>
}

// -----

// The IR constant folder gives InstCombine a <2 x i2> for a bitcast of a <2 x i3> mask to <3 x i2>, and it asserts
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "llvm::BinaryOperator::Create: Assertion `S1->getType() == S2->getType() && \"Cannot create binary operator with two operands of differing type!\"' failed"
// difftest-blame: "llvm:instcombine"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 47244640692}
// difftest-right: ["llvm:O2,cpu=x86-64-v3,load=integer / bytes", "llvm:O2,cpu=x86-64-v3,load=integer / packed", "llvm:O2,cpu=x86-64-v3,load=integer / i32", "llvm:O2,cpu=x86-64-v3,load=integer / packed-i32", "llvm:O2,cpu=x86-64-v3,load=integer / fused", "llvm:O0,cpu=x86-64-v3,load=integer / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 11, "index": 436, "options": ["-b", "llvm:cpu=x86-64-v3"]}
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[0, 0]], "expect": [[0, 0, 0]]}
func.func @main(%arg0: vector<2xi3>) -> vector<3xi2> {
  %0 = vector.bitcast %arg0 : vector<2xi3> to vector<3xi2>
  %1 = arith.constant dense<1> : vector<3xi2>
  %2 = arith.andi %0, %1 : vector<3xi2>
  return %2 : vector<3xi2>
}

// -----

// The IR constant folder gives VectorCombine an ill-typed constant for a bitcast of <3 x i2> to <2 x i3>, and it asserts
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "simplifyLogicOfAddSub: Assertion `Op0->getType() == Op1->getType() && \"Mismatched binop types\"' failed"
// difftest-blame: "llvm:vector-combine"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 47244642167}
// difftest-right: ["llvm:O2,cpu=x86-64-v3,load=vector / bytes", "llvm:O2,cpu=x86-64-v3,load=vector / packed", "llvm:O2,cpu=x86-64-v3,load=vector / i32", "llvm:O2,cpu=x86-64-v3,load=vector / packed-i32", "llvm:O2,cpu=x86-64-v3,load=vector / fused", "llvm:O0,cpu=x86-64-v3,load=vector / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 11, "index": 1911, "options": ["-b", "llvm:cpu=x86-64-v3"]}
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[0, 0, 0]], "expect": [[0, 0]]}
func.func @main(%arg0: vector<3xi2>) -> vector<2xi3> {
  %0 = arith.constant dense<1> : vector<3xi2>
  %1 = arith.andi %arg0, %0 : vector<3xi2>
  %2 = vector.bitcast %1 : vector<3xi2> to vector<2xi3>
  return %2 : vector<2xi3>
}
