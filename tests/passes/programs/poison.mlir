// Poison is made, shares bytes and words with good elements, and is dropped.
func.func @empty_through_min(%a: tensor<3xi4>, %b: tensor<7xi4>) -> tensor<3xi4> {
  %e = tensor.empty() : tensor<7xi4>
  %f = tensor.insert_slice %a into %e[1] [3] [2] : tensor<3xi4> into tensor<7xi4>
  %m = arith.minui %f, %b : tensor<7xi4>
  %r = tensor.extract_slice %m[1] [3] [2] : tensor<7xi4> to tensor<3xi4>
  return %r : tensor<3xi4>
}
// -----
func.func @shift_then_count(%a: vector<5xi8>, %b: vector<5xi8>) -> vector<5xi8> {
  %eight = arith.constant dense<8> : vector<5xi8>
  %s = arith.shrui %a, %b : vector<5xi8>
  %n = math.ctpop %s : vector<5xi8>
  %fits = arith.cmpi ult, %b, %eight : vector<5xi8>
  %r = arith.select %fits, %n, %a : vector<5xi1>, vector<5xi8>
  return %r : vector<5xi8>
}
// -----
func.func @broken_flag(%a: vector<9xi2>, %b: vector<9xi2>) -> vector<9xi1> {
  %s = arith.addi %a, %b overflow<nuw> : vector<9xi2>
  %less = arith.cmpi slt, %s, %b : vector<9xi2>
  %sum, %carry = arith.addui_extended %a, %b : vector<9xi2>, vector<9xi1>
  %r = arith.select %carry, %carry, %less : vector<9xi1>, vector<9xi1>
  return %r : vector<9xi1>
}
// -----
func.func @wide_shift(%a: vector<3xi40>, %b: vector<3xi40>) -> vector<3xi40> {
  %most = arith.constant dense<40> : vector<3xi40>
  %s = arith.shrsi %a, %b : vector<3xi40>
  %fits = arith.cmpi ult, %b, %most : vector<3xi40>
  %r = arith.select %fits, %s, %b : vector<3xi1>, vector<3xi40>
  return %r : vector<3xi40>
}
// -----
func.func @poison_lanes(%a: vector<3xi4>, %b: vector<2xi4>) -> (vector<1xi8>, i4) {
  %s = vector.shuffle %a, %b [-1, 1, 4, 0, -1, -1] : vector<3xi4>, vector<2xi4>
  %w = vector.bitcast %s : vector<6xi4> to vector<3xi8>
  %r = vector.shuffle %w, %w [1] : vector<3xi8>, vector<3xi8>
  %e = vector.extract %s[1] : i4 from vector<6xi4>
  return %r, %e : vector<1xi8>, i4
}
// -----
func.func @poison_beside_a_bitcast(%a: vector<6xi3>) -> i2 {
  %amounts = arith.constant dense<[0, 7, 1, 2, 7, 7]> : vector<6xi3>
  %s = arith.shli %a, %amounts : vector<6xi3>
  %w = vector.bitcast %s : vector<6xi3> to vector<9xi2>
  %r = vector.extract %w[4] : i2 from vector<9xi2>
  return %r : i2
}
