// difftest-format: 1
// difftest-run: {"args": [], "expect": [[1, 1, 1]]}
func.func @main() -> vector<3xi8> {
  %0 = arith.constant dense<1> : vector<3xi8>
  return %0 : vector<3xi8>
}
