// VectorCombine shrinks a load of <8 x i1> to <1 x i1>, so the byte's other seven bits reach the zext's result
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-message: "wrong values"
// difftest-blame: "llvm:vector-combine"
// difftest-cause: "a load of a type that is not whole bytes"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=vector", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 47244640489}
// difftest-observed: [[-30]]
// difftest-right: ["llvm:O2,cpu=x86-64-v3,load=vector / bytes", "llvm:O2,cpu=x86-64-v3,load=vector / packed", "llvm:O2,cpu=x86-64-v3,load=vector / i32", "llvm:O2,cpu=x86-64-v3,load=vector / packed-i32", "llvm:O2,cpu=x86-64-v3,load=vector / fused", "llvm:O2,cpu=x86-64-v3,load=vector / vector", "llvm:O0,cpu=x86-64-v3,load=vector / vector-packed", "llvm:O2,cpu=x86-64-v3,load=integer / vector-packed"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 11, "index": 233, "options": ["-b", "llvm:cpu=x86-64-v3"]}
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[0]], "expect": [[0]]}
func.func @main(%arg0: vector<1xi1>) -> vector<1xi8> {
  %0 = arith.extui %arg0 : vector<1xi1> to vector<1xi8>
  return %0 : vector<1xi8>
}

// -----

// VectorCombine shrinks loads of <4 x i2> to <1 x i2>, and a division by umax(x, 1) then dies of SIGFPE
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "killed by SIGFPE"
// difftest-blame: "llvm:vector-combine"
// difftest-cause: "a load of a type that is not whole bytes"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=vector", "pipeline": "vector-packed", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 4294970747}
// difftest-right: ["llvm:O2,cpu=x86-64-v3,load=vector / bytes", "llvm:O2,cpu=x86-64-v3,load=vector / packed", "llvm:O2,cpu=x86-64-v3,load=vector / i32", "llvm:O2,cpu=x86-64-v3,load=vector / packed-i32", "llvm:O2,cpu=x86-64-v3,load=vector / fused", "llvm:O2,cpu=x86-64-v3,load=vector / vector", "llvm:O0,cpu=x86-64-v3,load=vector / vector-packed", "llvm:O2,cpu=x86-64-v3,load=integer / vector-packed"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 3451, "options": ["-b", "llvm:cpu=x86-64-v3"]}
// difftest-found: "2026-12-25"
// difftest-run: {"args": [[0], [0]], "expect": [[0]]}
func.func @main(%arg0: vector<1xi2>, %arg1: vector<1xi2>) -> vector<1xi2> {
  %0 = arith.constant dense<1> : vector<1xi2>
  %1 = arith.maxui %arg0, %0 : vector<1xi2>
  %2 = arith.divsi %arg1, %1 : vector<1xi2>
  return %2 : vector<1xi2>
}
