// difftest-format: 1
// difftest-run: {"args": [[-128, 5, -3], [1, 2, 1]]}
func.func @main(%a: vector<3xi8>, %b: vector<3xi8>) -> vector<3xi8> {
  %0 = arith.shrsi %a, %b : vector<3xi8>
  return %0 : vector<3xi8>
}
