// A generic that reads its output is padded.
// For: test-linalg-pad-fusion
func.func @pad_of_generic(%a: tensor<3xi8>, %b: tensor<3xi8>, %p: i8) -> tensor<5xi8> {
  %g = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<3xi8>) outs(%b : tensor<3xi8>) {
  ^bb0(%x: i8, %y: i8):
    %z = arith.addi %x, %y : i8
    linalg.yield %z : i8
  } -> tensor<3xi8>
  %r = tensor.pad %g low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %p : i8
  } : tensor<3xi8> to tensor<5xi8>
  return %r : tensor<5xi8>
}
