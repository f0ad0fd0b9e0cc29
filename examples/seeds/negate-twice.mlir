// A saturating negation, twice.
// For: canonicalize
func.func @negate_twice(%a: tensor<6xi8>) -> tensor<6xi8> {
  %z = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %n = tosa.negate %a, %z, %z : (tensor<6xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<6xi8>
  %r = tosa.negate %n, %z, %z : (tensor<6xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<6xi8>
  return %r : tensor<6xi8>
}
