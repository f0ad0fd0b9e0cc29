// One section for each way in which an op is rewritten for IREE.
func.func @bitcasts(%a: vector<2x8xi1>, %b: vector<2xi24>, %c: vector<2xf16>)
    -> (vector<2x1xi8>, vector<3xi16>, vector<1xi32>, vector<32xi1>) {
  %0 = vector.bitcast %a : vector<2x8xi1> to vector<2x1xi8>
  %1 = vector.bitcast %b : vector<2xi24> to vector<3xi16>
  %2 = vector.bitcast %c : vector<2xf16> to vector<1xi32>
  %3 = vector.bitcast %c : vector<2xf16> to vector<32xi1>
  return %0, %1, %2, %3 : vector<2x1xi8>, vector<3xi16>, vector<1xi32>, vector<32xi1>
}

// -----
func.func @moves(%a: vector<2x1x3xi16>, %b: vector<2x4xi16>) -> vector<3x4xi16> {
  %0 = vector.broadcast %a : vector<2x1x3xi16> to vector<2x2x3xi16>
  %1 = vector.transpose %0, [2, 0, 1] : vector<2x2x3xi16> to vector<3x2x2xi16>
  %2 = vector.shape_cast %1 : vector<3x2x2xi16> to vector<3x4xi16>
  %3 = vector.shuffle %2, %b [4, 0, 2] : vector<3x4xi16>, vector<2x4xi16>
  %4, %5 = vector.deinterleave %3 : vector<3x4xi16> -> vector<3x2xi16>
  %6 = vector.interleave %5, %4 : vector<3x2xi16> -> vector<3x4xi16>
  return %6 : vector<3x4xi16>
}

// -----
func.func @parts(%a: vector<2x5xi32>, %i: index, %c: i1) -> (vector<2x5xi32>, i32) {
  %five = arith.constant 5 : index
  %at = arith.remui %i, %five : index
  %0 = vector.extract %a[1] : vector<5xi32> from vector<2x5xi32>
  %1 = vector.reduction <minsi>, %0 : vector<5xi32> into i32
  %2 = vector.insert %1, %a[0, %at] : i32 into vector<2x5xi32>
  %3 = vector.extract_strided_slice %0 {offsets = [1], sizes = [2], strides = [1]}
      : vector<5xi32> to vector<2xi32>
  %4 = vector.insert_strided_slice %3, %2 {offsets = [1, 3], strides = [1]}
      : vector<2xi32> into vector<2x5xi32>
  %5 = arith.select %c, %4, %2 : vector<2x5xi32>
  return %5, %1 : vector<2x5xi32>, i32
}

// -----
func.func @sizes(%a: tensor<?x3xi8>, %x: i8) -> (tensor<?x3xi8>, index, tensor<?x3xindex>) {
  %zero = arith.constant 0 : index
  %n = tensor.dim %a, %zero : tensor<?x3xi8>
  %0 = tensor.splat %x[%n] : tensor<?x3xi8>
  %1 = tensor.concat dim(0) %0, %a : (tensor<?x3xi8>, tensor<?x3xi8>) -> tensor<?x3xi8>
  %2 = arith.index_cast %a : tensor<?x3xi8> to tensor<?x3xindex>
  return %1, %n, %2 : tensor<?x3xi8>, index, tensor<?x3xindex>
}

// -----
func.func @tosa(%a: tensor<5xi8>) -> tensor<5xi8> {
  %k = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.arithmetic_right_shift %a, %k {round = true}
      : (tensor<5xi8>, tensor<1xi8>) -> tensor<5xi8>
  %1 = tosa.clamp %0 {min_val = -9 : i8, max_val = 20 : i8} : (tensor<5xi8>) -> tensor<5xi8>
  return %1 : tensor<5xi8>
}

// -----
func.func @masks(%a: vector<16xi1>, %b: vector<2xi8>) -> (vector<16xi1>, vector<2xi8>) {
  %0 = vector.bitcast %b : vector<2xi8> to vector<16xi1>
  %1 = arith.xori %a, %0 : vector<16xi1>
  %2 = vector.bitcast %1 : vector<16xi1> to vector<2xi8>
  return %1, %2 : vector<16xi1>, vector<2xi8>
}
