// difftest-format: 1
// difftest-run: {"args": [[0, 0, 0, 1, 0, 0, 0, 0]], "expect": [[0, 0, 0, 1, 0, 0, 0, 0]]}
func.func @main(%arg0: vector<8xi16>) -> vector<8xi64> {
  %0 = arith.extui %arg0 : vector<8xi16> to vector<8xi64>
  return %0 : vector<8xi64>
}
