// difftest-run: {"args": [], "expect": [[1, -2, 0]]}
func.func @main() -> vector<3xi2> {
  %ones = arith.constant dense<1> : vector<2xi3>
  %r = vector.bitcast %ones : vector<2xi3> to vector<3xi2>
  return %r : vector<3xi2>
}
