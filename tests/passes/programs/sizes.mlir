// Sizes known only at run time.
func.func @index_argument(%x: i2, %n: index) -> (tensor<?x3xi2>, index) {
  %r = tensor.splat %x[%n] : tensor<?x3xi2>
  return %r, %n : tensor<?x3xi2>, index
}
// -----
func.func @dead_size(%n: index, %a: tensor<?xi4>) -> tensor<?xi4> {
  %dead = tensor.empty(%n) : tensor<?xi4>
  %r = arith.muli %a, %a : tensor<?xi4>
  return %r : tensor<?xi4>
}
// -----
func.func @arithmetic(%a: tensor<?xi1>) -> (tensor<?xi1>, index, i8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %n = tensor.dim %a, %c0 : tensor<?xi1>
  %maybe_negative = arith.subi %n, %c5 : index
  %size = arith.maxsi %maybe_negative, %c1 : index
  %offset = arith.subi %n, %size : index
  %r = tensor.extract_slice %a[%offset] [%size] [1] : tensor<?xi1> to tensor<?xi1>
  %byte = arith.index_cast %maybe_negative : index to i8
  return %r, %maybe_negative, %byte : tensor<?xi1>, index, i8
}
// -----
func.func @negative_constant(%a: tensor<?xi2>) -> (tensor<?xi2>, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %minus_one = arith.constant -1 : index
  %n = tensor.dim %a, %c0 : tensor<?xi2>
  %rest = arith.addi %n, %minus_one : index
  %negated = arith.muli %rest, %minus_one : index
  %below = arith.minsi %negated, %minus_one : index
  %size = arith.subi %c0, %below : index
  %r = tensor.extract_slice %a[1] [%size] [1] : tensor<?xi2> to tensor<?xi2>
  return %r, %below : tensor<?xi2>, index
}
// -----
func.func @constant_size(%x: i4) -> (tensor<?xi4>, tensor<?xi4>) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %a = tensor.splat %x[%c1] : tensor<?xi4>
  %b = tensor.splat %x[%c3] : tensor<?xi4>
  return %a, %b : tensor<?xi4>, tensor<?xi4>
}
// -----
func.func @dynamic_concat(%a: tensor<2x?xi2>, %b: tensor<2x3xi2>) -> tensor<?xi2> {
  %c = tensor.concat dim(1) %a, %b, %a : (tensor<2x?xi2>, tensor<2x3xi2>, tensor<2x?xi2>) -> tensor<2x?xi2>
  %r = tensor.collapse_shape %c [[0, 1]] : tensor<2x?xi2> into tensor<?xi2>
  return %r : tensor<?xi2>
}
// -----
func.func @concat_more_static(%x: i4, %b: tensor<2x3xi4>) -> tensor<5x3xi4> {
  %c3 = arith.constant 3 : index
  %a = tensor.splat %x[%c3, %c3] : tensor<?x?xi4>
  %c = tensor.concat dim(0) %a, %b : (tensor<?x?xi4>, tensor<2x3xi4>) -> tensor<5x3xi4>
  %r = arith.addi %c, %c : tensor<5x3xi4>
  return %r : tensor<5x3xi4>
}
// -----
func.func @concat_of_known_width(%a: tensor<?x?xi1>, %b: tensor<1x3xi1>) -> tensor<?x3xi1> {
  %r = tensor.concat dim(0) %a, %b : (tensor<?x?xi1>, tensor<1x3xi1>) -> tensor<?x3xi1>
  return %r : tensor<?x3xi1>
}
// -----
func.func @concat_less_static(%a: tensor<2xi1>, %b: tensor<3xi1>) -> tensor<?xi1> {
  %r = tensor.concat dim(0) %a, %b : (tensor<2xi1>, tensor<3xi1>) -> tensor<?xi1>
  return %r : tensor<?xi1>
}
// -----
func.func @strided_insert(%a: tensor<?xi2>, %x: i2, %odd: i1) -> tensor<?x2xi2> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %a, %c0 : tensor<?xi2>
  %rows = arith.muli %n, %c2 : index
  %whole = tensor.splat %x[%rows] : tensor<?x2xi2>
  %at = arith.index_castui %odd : i1 to index
  %r = tensor.insert_slice %a into %whole[%at, %at] [%n, 1] [2, 1] : tensor<?xi2> into tensor<?x2xi2>
  return %r : tensor<?x2xi2>
}
// -----
func.func @casts_and_rounding(%a: tensor<?xi8>, %c: i1) -> tensor<?xi8> {
  %bit = arith.trunci %a : tensor<?xi8> to tensor<?xi1>
  %mask = arith.extsi %bit : tensor<?xi1> to tensor<?xi8>
  %zero = arith.xori %a, %a : tensor<?xi8>
  %c0 = arith.constant 0 : index
  %three = arith.constant 3 : i8
  %n = tensor.dim %zero, %c0 : tensor<?xi8>
  %threes = tensor.splat %three[%n] : tensor<?xi8>
  %q = arith.floordivsi %a, %threes : tensor<?xi8>
  %r = arith.select %c, %q, %mask : tensor<?xi8>
  return %r : tensor<?xi8>
}
