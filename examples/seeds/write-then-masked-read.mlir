// What was just written is read inside a vector.mask.
// For: canonicalize
func.func @write_then_masked_read(%a: tensor<8xi16>, %x: vector<4xi16>, %m: vector<4xi1>, %p: i16) -> vector<4xi16> {
  %c1 = arith.constant 1 : index
  %w = vector.transfer_write %x, %a[%c1] {in_bounds = [true]} : vector<4xi16>, tensor<8xi16>
  %v = vector.mask %m { vector.transfer_read %w[%c1], %p {in_bounds = [true]} : tensor<8xi16>, vector<4xi16> } : vector<4xi1> -> vector<4xi16>
  return %v : vector<4xi16>
}
