// "Unexpected illegal type!" on an sdiv of <8 x i10> by a constant
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-message: "SelectionDAGLegalize::LegalizeOp: Assertion `(TLI.getTypeAction(*DAG.getContext(), Op.getValueType()) == TargetLowering::TypeLegal || Op.getOpcode() == ISD::TargetConstant || Op.getOpcode() == ISD::Register) && \"Unexpected illegal type!\"' failed"
// difftest-blame: "llvm:codegen-loongarch64"
// difftest-cause: "sdiv on lanes of i10"
// difftest-cell: {"label": "llvm:O2,target=loongarch64", "backend": "llvm:O2,target=loongarch64,cpu=la464,load=vector", "pipeline": "vector", "passes": ["lower-tosa", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 876173329545}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-unchecked: ["llvm 16.0.6", "llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8", "llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "cannot tell", "llvm 19.1.7": "cannot tell", "llvm 21.1.8": "cannot tell", "llvm 22.1.8": "cannot tell", "llvm 23.1.3": "cannot tell"}
// difftest-right: ["llvm:O2,target=loongarch64,cpu=la464,load=vector / i32", "llvm:O2,target=loongarch64,cpu=la464,load=vector / packed-i32"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "difftest": "0.1.0", "hypothesis": "6.177.3", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 204, "index": 1161, "options": ["-b", "llvm:O2,target=arm", "-b", "llvm:O2,target=i686", "-b", "llvm:O2,target=loongarch64", "-b", "llvm:O2,target=ppc64le", "-b", "llvm:O2,target=s390x", "-b", "llvm:O2,target=wasm32"]}
// difftest-upstream: "https://github.com/llvm/llvm-project/pull/188280"
// difftest-found: "2026-12-25"
// difftest-analysis: "The `sdiv` is promoted to `v8i16`, and is expanded to a multiplication only in the last combine, after legalization. That expansion builds its `BUILD_VECTOR`s from `i16` constants, a type that is not legal on LoongArch, where the other vectors in the DAG use `i64`. An `sdiv` of `<8 x i16>` by the same constant compiles. (This analysis is model-labelled.)"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/188280"
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<8xi10>) -> vector<8xi10> {
  %0 = arith.constant dense<-511> : vector<8xi10>
  %1 = arith.divsi %arg0, %0 : vector<8xi10>
  return %1 : vector<8xi10>
}
