// What was just written is overwritten inside a vector.mask.
// For: canonicalize
func.func @write_then_masked_write(%a: tensor<8xi16>, %x: vector<4xi16>, %y: vector<4xi16>, %m: vector<4xi1>) -> tensor<8xi16> {
  %c1 = arith.constant 1 : index
  %w = vector.transfer_write %x, %a[%c1] {in_bounds = [true]} : vector<4xi16>, tensor<8xi16>
  %r = vector.mask %m { vector.transfer_write %y, %w[%c1] {in_bounds = [true]} : vector<4xi16>, tensor<8xi16> } : vector<4xi1> -> tensor<8xi16>
  return %r : tensor<8xi16>
}
