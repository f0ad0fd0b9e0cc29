// LinalgQuantizedMatmulToMatmul makes an invalid arith.extsi when the operands are wider than the accumulator
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "iree:explore", "backend": "iree:llvm-cpu,cpu=generic,storage=bytes", "pipeline": "source", "passes": [], "junk": 8589934596}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "wrong", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-message: "'arith.extsi' op operand type 'i16' and result type 'i8' are cast incompatible"
// difftest-blame: "iree:LinalgQuantizedMatmulToMatmul"
// difftest-timeout: 120.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'arith.extsi' op operand type 'T' and result type 'T' are cast incompatible"}}
// difftest-learned-timeout: 13.9
// difftest-right: []
// difftest-versions: {"iree-compile": "3.14.0rc20261115", "commit": "5332c68297a6", "assertions": "off", "iree-base-runtime": "3.14.0", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 2, "index": 4, "options": ["-b", "iree:explore"]}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "`linalg.quantized_matmul` casts its operands to the accumulator's type, which here truncates them. The `extsi` in the error probably comes from the sums of rows and columns that the rewrite adds, through `sumReduceDimensionSubset`. The pattern could truncate there, or leave such an op alone. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[-12238]], [[2048]], 2, -1, [[7]]], "expect": [[[55]]]}
func.func @main(%arg0: tensor<1x1xi16>, %arg1: tensor<1x1xi16>, %arg2: i16, %arg3: i16, %arg4: tensor<1x1xi8>) -> tensor<1x1xi8> {
  %0 = linalg.quantized_matmul ins(%arg0, %arg1, %arg2, %arg3 : tensor<1x1xi16>, tensor<1x1xi16>, i16, i16) outs(%arg4 : tensor<1x1xi8>) -> tensor<1x1xi8>
  return %0 : tensor<1x1xi8>
}
