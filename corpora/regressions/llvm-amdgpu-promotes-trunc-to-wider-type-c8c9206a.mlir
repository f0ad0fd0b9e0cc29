// PromoteIntRes_TRUNCATE asserts "Invalid truncate node, src < dst!" on a trunc of <2 x i8> to <2 x i2>; AVX-512 meets it too
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "llvm::SelectionDAG::getNode: Assertion `N1.getValueType().bitsGT(VT) && \"Invalid truncate node, src < dst!\"' failed"
// difftest-blame: "llvm:codegen-amdgpu"
// difftest-cause: "add on lanes of i2"
// difftest-root: "DAGTypeLegalizer::PromoteIntRes_TRUNCATE trips an assertion in SelectionDAG::getNode"
// difftest-cell: {"label": "llvm:O2,target=amdgpu", "backend": "llvm:O2,target=amdgpu,cpu=gfx942,load=integer", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 68719476736}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-unchecked: ["llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8", "llvm 23.1.3"]
// difftest-builds: {"llvm 19.1.7": "cannot tell", "llvm 21.1.8": "cannot tell", "llvm 22.1.8": "cannot tell", "llvm 23.1.3": "cannot tell"}
// difftest-right: ["llvm:O2,target=amdgpu,cpu=gfx942,load=integer / bytes", "llvm:O2,target=amdgpu,cpu=gfx942,load=integer / packed", "llvm:O2,target=amdgpu,cpu=gfx942,load=integer / i32", "llvm:O2,target=amdgpu,cpu=gfx942,load=integer / packed-i32", "llvm:O2,target=amdgpu,cpu=gfx942,load=integer / fused", "llvm:O2,target=amdgpu,cpu=gfx942,load=integer / vector-packed"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 16, "index": 0, "options": ["-b", "llvm:O2,target=nvptx", "-b", "llvm:O2,target=amdgpu", "-b", "llvm:O2,cpu=x86-64-v4"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "The result, `v2i2`, is promoted, while the operand, `v2i8`, is split. For a split operand `PromoteIntRes_TRUNCATE` truncates each half to half of the promoted type, whose lanes here are wider than i8. The halves need an any-extend or a truncate, whichever fits. (This analysis is model-labelled.)"
// difftest-run: {"args": [[0, 0], [0, 0]], "expect": [[0, 0]]}
func.func @main(%arg0: vector<2xi2>, %arg1: vector<2xi2>) -> vector<2xi2> {
  %0 = arith.addi %arg0, %arg1 : vector<2xi2>
  return %0 : vector<2xi2>
}
