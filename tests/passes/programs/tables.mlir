// Tables that are neither a constant nor an argument of the usual length.
func.func @computed(%x: tensor<5xi8>, %t: tensor<256xi8>) -> (tensor<5xi8>, tensor<256xi8>) {
  %squares = arith.muli %t, %t : tensor<256xi8>
  %r = tosa.table %x, %squares : (tensor<5xi8>, tensor<256xi8>) -> tensor<5xi8>
  return %r, %squares : tensor<5xi8>, tensor<256xi8>
}
// -----
func.func @computed_i16(%x: tensor<?xi16>, %y: tensor<i16>, %t: tensor<513xi8>) -> (tensor<?xi32>, tensor<i32>) {
  %wide = arith.extsi %t : tensor<513xi8> to tensor<513xi16>
  %r = tosa.table %x, %wide : (tensor<?xi16>, tensor<513xi16>) -> tensor<?xi32>
  %s = tosa.table %y, %wide : (tensor<i16>, tensor<513xi16>) -> tensor<i32>
  return %r, %s : tensor<?xi32>, tensor<i32>
}
// -----
func.func @long(%x: tensor<2x3xi8>, %t: tensor<1100xi8>) -> tensor<2x3xi8> {
  %n = math.ctlz %t : tensor<1100xi8>
  %r = tosa.table %x, %n : (tensor<2x3xi8>, tensor<1100xi8>) -> tensor<2x3xi8>
  return %r : tensor<2x3xi8>
}
// -----
func.func @splat(%x: tensor<3xi8>) -> tensor<3xi8> {
  %t = arith.constant dense<-3> : tensor<256xi8>
  %r = tosa.table %x, %t : (tensor<3xi8>, tensor<256xi8>) -> tensor<3xi8>
  return %r : tensor<3xi8>
}
