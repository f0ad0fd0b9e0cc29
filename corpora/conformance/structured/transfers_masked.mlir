// Reads a transposed window that runs past the end, under a mask, and writes a row of products back.
// difftest-format: 1
// difftest-run: {"args": [[[-59, 0, 9, -128], [85, 111, -18, 52], [-121, 83, 75, -50]], 0, 0, 39, [[1, 1], [0, 1], [1, 1]]], "expect": [[[-59, 39, -121], [0, 111, 83]], [[-58, -42, 22, -128], [85, 111, -18, 52], [-121, 83, 75, -50]]]}
// difftest-run: {"args": [[[114, 43, -52, -52], [60, 15, 81, 37], [-52, -123, -127, 74]], 1, 3, -127, [[1, 1], [1, 0], [1, 1]]], "expect": [[[37, 74, -127], [-127, -127, -127]], [[114, 43, -52, -52], [60, 15, 81, -128], [-52, -123, -127, 74]]]}
func.func @main(%a: tensor<3x4xi8>, %i: index, %j: index, %padding: i8, %mask: vector<3x2xi1>) -> (vector<2x3xi8>, tensor<3x4xi8>) {
  %read = vector.transfer_read %a[%i, %j], %padding, %mask {permutation_map = affine_map<(i, j) -> (j, i)>}
      : tensor<3x4xi8>, vector<2x3xi8>
  %row = vector.extract %read[0] : vector<3xi8> from vector<2x3xi8>
  %scaled = vector.outerproduct %row, %padding, %row {kind = #vector.kind<xor>} : vector<3xi8>, i8
  %written = vector.transfer_write %scaled, %a[%i, %j] : vector<3xi8>, tensor<3x4xi8>
  return %read, %written : vector<2x3xi8>, tensor<3x4xi8>
}
