// A vector as long as a square tensor's side is written to its first row.
// For: one-shot-bufferize
func.func @write_one_row(%a: tensor<3x3xi8>, %row: vector<3xi8>) -> tensor<3x3xi8> {
  %c0 = arith.constant 0 : index
  %r = vector.transfer_write %row, %a[%c0, %c0] {in_bounds = [true]} : vector<3xi8>, tensor<3x3xi8>
  return %r : tensor<3x3xi8>
}
