// A whole tensor is read, and written to another under a mask.
// For: canonicalize
func.func @masked_copy(%a: tensor<4x3xi16>, %b: tensor<4x3xi16>, %m: vector<4x3xi1>, %p: i16) -> tensor<4x3xi16> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %a[%c0, %c0], %p {in_bounds = [true, true]} : tensor<4x3xi16>, vector<4x3xi16>
  %r = vector.transfer_write %v, %b[%c0, %c0], %m {in_bounds = [true, true]} : vector<4x3xi16>, tensor<4x3xi16>
  return %r : tensor<4x3xi16>
}
