// Right in LLVM, until a test claims that the sum cannot overflow.
// difftest-format: 1
// difftest-run: {"args": [[1, 127, -128]], "expect": [[1, 0, 1]]}
func.func @main(%x: tensor<3xi8>) -> tensor<3xi1> {
  %one = arith.constant dense<1> : tensor<3xi8>
  %next = arith.addi %x, %one : tensor<3xi8>
  %greater = arith.cmpi sgt, %next, %x : tensor<3xi8>
  return %greater : tensor<3xi1>
}
