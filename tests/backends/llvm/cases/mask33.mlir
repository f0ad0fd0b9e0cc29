// combineToExtendBoolVectorInReg asserts: "Unexpected integer scale".
func.func @main(%mask: vector<33xi1>) -> vector<33xi8> {
  %wide = arith.extui %mask : vector<33xi1> to vector<33xi8>
  return %wide : vector<33xi8>
}
