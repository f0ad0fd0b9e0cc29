// VectorCombine::foldBitcastShuffle asserts: "Unexpected shuffle mask".
func.func @main(%arg0: vector<2x4x2x3xi64>) -> vector<2x4x2x8xi24> {
  %0 = vector.bitcast %arg0 : vector<2x4x2x3xi64> to vector<2x4x2x8xi24>
  return %0 : vector<2x4x2x8xi24>
}
