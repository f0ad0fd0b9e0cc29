// Values too large for one vector, or with too many rows to unroll.
func.func @past_the_lanes(%a: vector<130xi8>) -> (vector<130xi8>, i1) {
  %s = arith.addi %a, %a : vector<130xi8>
  %bits = vector.bitcast %s : vector<130xi8> to vector<1040xi1>
  %bit = vector.extract %bits[1033] : i1 from vector<1040xi1>
  %put = vector.insert %bit, %bits[2] : i1 into vector<1040xi1>
  %back = vector.bitcast %put : vector<1040xi1> to vector<130xi8>
  %r = arith.xori %back, %a : vector<130xi8>
  return %r, %bit : vector<130xi8>, i1
}
// -----
func.func @many_rows(%a: vector<500x1xi6>) -> vector<500x2xi3> {
  %r = vector.bitcast %a : vector<500x1xi6> to vector<500x2xi3>
  return %r : vector<500x2xi3>
}
// -----
func.func @large_broadcast(%a: tensor<67x1xi8>, %b: tensor<1x65xi8>) -> tensor<67x65xi8> {
  %r = tosa.bitwise_xor %a, %b : (tensor<67x1xi8>, tensor<1x65xi8>) -> tensor<67x65xi8>
  return %r : tensor<67x65xi8>
}
