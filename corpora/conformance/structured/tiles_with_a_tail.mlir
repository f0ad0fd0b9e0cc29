// Squares the first n elements in tiles of three, of which the last may be smaller.
// difftest-format: 1
// difftest-run: {"args": [[2, -3, 4, 12, -6, 7, 100], 7], "expect": [[4, 9, 16, -112, 36, 49, 16]]}
// difftest-run: {"args": [[2, -3, 4, 12, -6, 7, 100], 5], "expect": [[4, 9, 16, -112, 36, 7, 100]]}
// difftest-run: {"args": [[2, -3, 4, 12, -6, 7, 100], 0], "expect": [[2, -3, 4, 12, -6, 7, 100]]}
func.func @main(%a: tensor<7xi8>, %end: i8) -> tensor<7xi8> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %n = arith.index_cast %end : i8 to index
  %r = scf.for %i = %c0 to %n step %c3 iter_args(%kept = %a) -> tensor<7xi8> {
    %size = affine.min affine_map<(d0)[s0] -> (3, s0 - d0)>(%i)[%n]
    %tile = tensor.extract_slice %kept[%i] [%size] [1] : tensor<7xi8> to tensor<?xi8>
    %squares = arith.muli %tile, %tile : tensor<?xi8>
    %next = tensor.insert_slice %squares into %kept[%i] [%size] [1] : tensor<?xi8> into tensor<7xi8>
    scf.yield %next : tensor<7xi8>
  }
  return %r : tensor<7xi8>
}
