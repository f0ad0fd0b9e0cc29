// As mask24.mlir, but instcombine hides the fault by loading the mask as a vector.
// difftest-format: 1
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]}
// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%mask: vector<24xi1>) -> vector<24xi8> {
  %wide = arith.extui %mask : vector<24xi1> to vector<24xi8>
  return %wide : vector<24xi8>
}
