// A padded tensor is inserted with a stride into a fill of the padding value.
// For: canonicalize
func.func @pad_into_fill(%a: tensor<2xi8>, %b: tensor<3xi8>, %p: i8) -> tensor<8xi8> {
  %e = tensor.empty() : tensor<8xi8>
  %f = linalg.fill ins(%p : i8) outs(%e : tensor<8xi8>) -> tensor<8xi8>
  %g = tensor.insert_slice %b into %f[0] [3] [1] : tensor<3xi8> into tensor<8xi8>
  %x = tensor.pad %a low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %p : i8
  } : tensor<2xi8> to tensor<3xi8>
  %r = tensor.insert_slice %x into %g[3] [3] [2] : tensor<3xi8> into tensor<8xi8>
  return %r : tensor<8xi8>
}
