// X86FixupLEAs makes a LEA32r with a 32-bit base in 64-bit mode for Atom, which fails the machine verifier
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:explore", "backend": "llvm:O2,target=x86-64,cpu=bonnell,verify-machineinstrs,load=vector", "pipeline": "vector", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "access-bytes"], "junk": 51539607557}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-wrong-unchecked: ["llvm 22.1.8", "llvm 23.1.3"]
// difftest-builds: {"llvm 16.0.6": "right", "llvm 19.1.7": "right", "llvm 21.1.8": "right", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
// difftest-message: "LLVM ERROR: Found 1 machine code errors."
// difftest-blame: "llvm:codegen"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "diagnostic": {"form": "fatal", "text": "LLVM ERROR: Found N machine code errors."}}
// difftest-learned-timeout: 3.9
// difftest-right: ["llvm:O2,target=x86-64,cpu=bonnell,verify-machineinstrs,load=vector / i32", "llvm:O2,target=x86-64,cpu=bonnell,verify-machineinstrs,load=vector / packed-i32", "llvm:O0,target=x86-64,cpu=bonnell,verify-machineinstrs,load=vector / vector", "llvm:O2,cpu=x86-64,target=x86-64,verify-machineinstrs,load=vector / vector", "llvm:O2,target=x86-64,cpu=bonnell,load=vector / vector"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 12, "index": 5, "options": ["-b", "llvm:explore"]}
// difftest-upstream: "no report found"
// difftest-analysis: "`postRAConvertToLEA` turns a `MOV32rr` into `LEA32r` with the same source register. In 64-bit mode that operand must be a GR64, so it should make a `LEA64_32r` of the wide register. Without the verifier the instruction gets an address-size prefix, and gives the right value. (This analysis is model-labelled.)"
// difftest-remarks: ["LLVM 16, 19 and 21 get this program right, but have the fault too: they fail on the IR that `export` cuts from it."]
// difftest-indirect: {"iree-lld 24.0.0git": ["wrong", "Given the input as bitcode, `iree-lld --lto-O0` with `-verify-machineinstrs` stops at the same `LEA32r`."]}
// difftest-run: {"args": [[[[[0, 0]]]], 1], "expect": [[0]]}
func.func @main(%arg0: tensor<?x1x1x2xi8>, %arg1: index) -> tensor<?xi8> {
  %0 = arith.constant 0 : index
  %1 = tensor.extract_slice %arg0[0, 0, 0, %0] [%arg1, 1, 1, 1] [1, 1, 1, 1] : tensor<?x1x1x2xi8> to tensor<?xi8>
  return %1 : tensor<?xi8>
}
