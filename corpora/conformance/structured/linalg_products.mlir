// Matrix products of i4: unsigned and transposed, with zero points, and into i1, which adds by `or`.
// difftest-format: 1
// difftest-run: {"args": [[[-6, -4, 0], [-4, 7, -8]], [[-6, 4], [-1, 0], [4, 6]], [[146, 104], [33, 11]], 0, 12], "expect": [[[390, 308], [237, 268]], [[306, 200], [78, 7]], [[0, 0], [1, 0]]]}
!a = tensor<2x3xi4>
!b = tensor<3x2xi4>
!c = tensor<2x2xi16>
func.func @main(%a: !a, %b: !b, %c: !c, %za: i8, %zb: i32) -> (!c, !c, tensor<2x2xi1>) {
  %unsigned = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %a : !a, !a) outs(%c : !c) -> !c
  %centred = linalg.quantized_matmul ins(%a, %b, %za, %zb : !a, !b, i8, i32) outs(%c : !c) -> !c
  %false = arith.constant false
  %empty = tensor.empty() : tensor<2x2xi1>
  %none = linalg.fill ins(%false : i1) outs(%empty : tensor<2x2xi1>) -> tensor<2x2xi1>
  %any = linalg.matmul ins(%a, %b : !a, !b) outs(%none : tensor<2x2xi1>) -> tensor<2x2xi1>
  return %unsigned, %centred, %any : !c, !c, tensor<2x2xi1>
}
