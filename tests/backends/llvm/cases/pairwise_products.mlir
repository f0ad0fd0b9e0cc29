func.func @main(%arg0: vector<16xi8>) -> vector<8xi16> {
  %0 = arith.extsi %arg0 : vector<16xi8> to vector<16xi16>
  %1 = arith.muli %0, %0 : vector<16xi16>
  %2, %3 = vector.deinterleave %1 : vector<16xi16> -> vector<8xi16>
  %4 = arith.addi %2, %3 : vector<8xi16>
  return %4 : vector<8xi16>
}
