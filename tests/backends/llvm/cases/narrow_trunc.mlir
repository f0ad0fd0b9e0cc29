func.func @main(%a: vector<2xi2>, %b: vector<2xi2>) -> vector<2xi2> {
  %sum = arith.addi %a, %b : vector<2xi2>
  return %sum : vector<2xi2>
}
