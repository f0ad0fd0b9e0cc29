// A loop reads a window of a tensor, and writes it back under a mask.
// For: loop-invariant-subset-hoisting
func.func @masked_update_in_loop(%a: tensor<6xi8>, %m: vector<4xi1>, %p: i8) -> tensor<6xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %a) -> (tensor<6xi8>) {
    %s = vector.transfer_read %t[%c1], %p {in_bounds = [true]} : tensor<6xi8>, vector<4xi8>
    %q = vector.shuffle %s, %s [1, 2, 3, 0] : vector<4xi8>, vector<4xi8>
    %u = vector.transfer_write %q, %t[%c1], %m {in_bounds = [true]} : vector<4xi8>, tensor<6xi8>
    scf.yield %u : tensor<6xi8>
  }
  return %r : tensor<6xi8>
}
