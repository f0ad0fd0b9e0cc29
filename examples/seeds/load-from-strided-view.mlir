// Two rows are loaded from a view of every second row.
// For: fold-memref-alias-ops
func.func @load_from_strided_view(%a: tensor<4x8xi8>, %p: i8) -> vector<2x2xi8> {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<4x8xi8>
  bufferization.materialize_in_destination %a in writable %m : (tensor<4x8xi8>, memref<4x8xi8>) -> ()
  %s = memref.subview %m[0, 1] [2, 4] [2, 1] : memref<4x8xi8> to memref<2x4xi8, strided<[16, 1], offset: 1>>
  %v = vector.load %s[%c0, %c0] : memref<2x4xi8, strided<[16, 1], offset: 1>>, vector<2x2xi8>
  return %v : vector<2x2xi8>
}
