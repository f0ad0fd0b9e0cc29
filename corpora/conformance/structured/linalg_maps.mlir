// Reads i2 rows of a run-time length backwards, and adds each element and its column to one of two bins.
// difftest-format: 1
// difftest-run: {"args": [[[-2, 0, -1, -2, -1], [1, 1, -1, 0, 0], [1, -2, 0, -1, 1]], [58, -117], 2], "expect": [[69, -102], [[1, 0, 1, 0, -1], [-2, 0, -2, 1, 1], [-1, 0, -2, -2, 0]], [[0, 1, -2, -1, 0, 1, -2], [0, 1, -2, 0, -1, -2, -1], [0, 1, 1, 1, -1, 0, 0], [0, 1, 1, -2, 0, -1, 1]]]}
// difftest-run: {"args": [[[-1, -1, -1, 1, 0]], [-57, -75], 1], "expect": [[-55, -72], [[0, 0, 0, -2, -1]], [[0, 1, -2, -1, 0, 1], [0, -1, -1, -1, 1, 0]]]}
func.func @main(%a: tensor<?x5xi2>, %bins: tensor<2xi8>, %n: index) -> (tensor<2xi8>, tensor<?x5xi2>, tensor<?x?xi2>) {
  %r:2 = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, (2 - j) floordiv 2 + 1)>, affine_map<(i, j) -> ((j - 3) mod 2)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["reduction", "reduction"]}
      ins(%a : tensor<?x5xi2>) outs(%bins, %a : tensor<2xi8>, tensor<?x5xi2>) {
  ^bb0(%x: i2, %bin: i8, %old: i2):
    %j = linalg.index 1 : index
    %column = arith.index_cast %j : index to i8
    %wide = arith.extsi %x : i2 to i8
    %some = arith.addi %bin, %wide : i8
    %all = arith.addi %some, %column : i8
    %new = arith.subi %x, %old : i2
    linalg.yield %all, %new : i8, i2
  } -> (tensor<2xi8>, tensor<?x5xi2>)
  %padded = tensor.pad %a low[1, %n] high[0, 0] {
  ^bb0(%i: index, %j: index):
    %x = arith.index_cast %j : index to i2
    tensor.yield %x : i2
  } : tensor<?x5xi2> to tensor<?x?xi2>
  return %r#0, %r#1, %padded : tensor<2xi8>, tensor<?x5xi2>, tensor<?x?xi2>
}
