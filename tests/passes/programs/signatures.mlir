// Results and arguments that no op joins, and values of rank 0.
func.func @passed_through(%a: vector<3xi1>, %unused: tensor<?xi64>, %f: f16) -> (vector<3xi1>, f16, vector<3xi1>) {
  return %a, %f, %a : vector<3xi1>, f16, vector<3xi1>
}
// -----
func.func @no_arguments() -> (vector<3xi2>, tensor<5xi33>, i1, vector<3xi2>) {
  %a = arith.constant dense<[1, -2, -1]> : vector<3xi2>
  %b = arith.constant dense<-7> : tensor<5xi33>
  %c = arith.constant true
  %d = arith.muli %a, %a : vector<3xi2>
  return %a, %b, %c, %d : vector<3xi2>, tensor<5xi33>, i1, vector<3xi2>
}
// -----
func.func @repeated(%a: vector<2x3xi4>) -> (vector<2x3xi4>, vector<6xi4>, vector<2x3xi4>, i4) {
  %s = arith.addi %a, %a : vector<2x3xi4>
  %f = vector.shape_cast %s : vector<2x3xi4> to vector<6xi4>
  %e = vector.reduction <maxsi>, %f : vector<6xi4> into i4
  return %s, %f, %s, %e : vector<2x3xi4>, vector<6xi4>, vector<2x3xi4>, i4
}
// -----
func.func @rank_0(%t: tensor<i2>, %v: vector<i2>, %x: i2) -> (tensor<i2>, vector<2xi2>, i2, i2, tensor<1x1xi2>) {
  %read = vector.transfer_read %t[], %x : tensor<i2>, vector<i2>
  %put = vector.insert %x, %v[] : i2 into vector<i2>
  %sum = arith.addi %read, %put : vector<i2>
  %cast = vector.bitcast %sum : vector<i2> to vector<i2>
  %written = vector.transfer_write %cast, %t[] : vector<i2>, tensor<i2>
  %pair = vector.shuffle %v, %cast [1, 0] : vector<i2>, vector<i2>
  %total = vector.reduction <mul>, %v, %x : vector<i2> into i2
  %element = tensor.extract %written[] : tensor<i2>
  %wide = tensor.expand_shape %t [] output_shape [1, 1] : tensor<i2> into tensor<1x1xi2>
  return %written, %pair, %total, %element, %wide : tensor<i2>, vector<2xi2>, i2, i2, tensor<1x1xi2>
}
// -----
func.func @wholly_overwritten(%a: vector<3xi4>, %b: vector<3xi4>, %row: i1) -> (vector<3xi4>, vector<2x3xi4>) {
  %unread = arith.muli %b, %b : vector<3xi4>
  %r = vector.insert_strided_slice %a, %unread {offsets = [0], strides = [1]} : vector<3xi4> into vector<3xi4>
  %at = arith.index_castui %row : i1 to index
  %rows = vector.broadcast %b : vector<3xi4> to vector<2x3xi4>
  %put = vector.insert %r, %rows[%at] : vector<3xi4> into vector<2x3xi4>
  return %r, %put : vector<3xi4>, vector<2x3xi4>
}
