// An assertion fails, and a release build gives lane 8 the bit of lane 0.
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%mask: vector<9xi1>) -> vector<9xi8> {
  %wide = arith.extui %mask : vector<9xi1> to vector<9xi8>
  return %wide : vector<9xi8>
}
