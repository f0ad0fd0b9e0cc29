// With AVX2, lanes 8 and up of the mask are read from the wrong bits.
// difftest-format: 1
// difftest-run: {"args": [0]}
// difftest-run: {"args": [256]}
func.func @main(%bits: i24) -> vector<24xi8> {
  %lane = vector.broadcast %bits : i24 to vector<1xi24>
  %mask = vector.bitcast %lane : vector<1xi24> to vector<24xi1>
  %wide = arith.extui %mask : vector<24xi1> to vector<24xi8>
  return %wide : vector<24xi8>
}
