// foldBinOpIntoSelect builds an invalid select through a bitcast that changes the lane count
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "llvm::SelectInst::init: Assertion `!areInvalidOperands(C, S1, S2) && \"Invalid operands for select\"' failed"
// difftest-blame: "llvm:codegen-amdgpu"
// difftest-cause: "add, select on lanes of i1"
// difftest-root: "AMDGPUCodeGenPrepareImpl::foldBinOpIntoSelect trips an assertion in IRBuilderBase::CreateSelectFMF"
// difftest-cell: {"label": "llvm:O2,target=amdgpu", "backend": "llvm:O2,target=amdgpu,cpu=gfx942,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 68719476901}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-wrong-unchecked: ["llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8", "llvm 23.1.3"]
// difftest-builds: {"llvm 19.1.7": "wrong", "llvm 21.1.8": "wrong", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-right: ["llvm:O2,target=amdgpu,cpu=gfx942,load=vector / bytes", "llvm:O2,target=amdgpu,cpu=gfx942,load=vector / packed", "llvm:O2,target=amdgpu,cpu=gfx942,load=vector / i32", "llvm:O2,target=amdgpu,cpu=gfx942,load=vector / packed-i32", "llvm:O2,target=amdgpu,cpu=gfx942,load=vector / fused", "llvm:O0,target=amdgpu,cpu=gfx942,load=vector / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 16, "index": 165, "options": ["-b", "llvm:O2,target=nvptx", "-b", "llvm:O2,target=amdgpu", "-b", "llvm:O2,cpu=x86-64-v4"]}
// difftest-upstream: "no report found"
// difftest-found: "2026-12-25"
// difftest-analysis: "`foldBinOpIntoSelect` looks through the cast between the `select` and the `add`, and builds a new `select` of the `add`'s type, `<2 x i8>`, with the old condition, `<1 x i1>`. With a vector condition it must not look through a cast that changes the number of lanes. (This analysis is model-labelled.)"
// difftest-indirect: {"iree-lld 24.0.0git": ["wrong", "Given the input as bitcode, `iree-lld --lto-O0` does not abort, but emits code that ignores `%x`, as that of IREE 3.10 does."]}
// difftest-run: {"args": [[0]], "expect": [[1, 1]]}
func.func @main(%arg0: vector<1xi1>) -> vector<2xi8> {
  %0 = arith.constant dense<3> : vector<1xi16>
  %1 = arith.constant dense<0> : vector<1xi16>
  %2 = arith.select %arg0, %0, %1 : vector<1xi1>, vector<1xi16>
  %3 = vector.bitcast %2 : vector<1xi16> to vector<2xi8>
  %4 = arith.constant dense<1> : vector<2xi8>
  %5 = arith.addi %3, %4 : vector<2xi8>
  return %5 : vector<2xi8>
}
