// difftest-format: 1
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 1]], "expect": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 512, 0]]}
func.func @main(%arg0: vector<8xi39>) -> vector<13xi24> {
  %0 = vector.bitcast %arg0 : vector<8xi39> to vector<13xi24>
  return %0 : vector<13xi24>
}
