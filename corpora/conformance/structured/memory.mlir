// A callee copies one column over another through views; then a scatter, and a read past the end.
// difftest-format: 1
// difftest-run: {"args": [[[1, 2, 3, 4], [5, 6, 7, 8]], [2, 0, 2, 99], 2], "expect": [[[1, 2, 3, 2], [2, 6, 1, 6]], [1, 6, -1]]}
// difftest-run: {"args": [[[1, 2, 3, 4], [5, 6, 7, 8]], [3, 2, 1, 0], 4], "expect": [[[1, 2, 3, 2], [4, 3, 2, 1]], [2, 1, -1]]}
!column = memref<2xi16, strided<[4], offset: ?>>
func.func private @copy_column(%buffer: memref<2x4xi16>, %from: index, %to: index) {
  %source = memref.subview %buffer[0, %from] [2, 1] [1, 1] : memref<2x4xi16> to !column
  %target = memref.subview %buffer[0, %to] [2, 1] [1, 1] : memref<2x4xi16> to !column
  memref.copy %source, %target : !column to !column
  return
}
func.func @main(%a: tensor<2x4xi16>, %offsets: vector<4xi32>, %n: index) -> (tensor<2x4xi16>, vector<3xi16>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %padding = arith.constant -1 : i16
  %input = bufferization.to_buffer %a read_only : tensor<2x4xi16> to memref<2x4xi16>
  %buffer = memref.alloc() : memref<2x4xi16>
  bufferization.materialize_in_destination %a in writable %buffer : (tensor<2x4xi16>, memref<2x4xi16>) -> ()
  call @copy_column(%buffer, %c1, %c3) : (memref<2x4xi16>, index, index) -> ()
  %row = vector.load %input[%c0, %c0] : memref<2x4xi16>, vector<4xi16>
  %mask = vector.create_mask %n : vector<4xi1>
  vector.scatter %buffer[%c1, %c0] [%offsets], %mask, %row : memref<2x4xi16>, vector<4xi32>, vector<4xi1>, vector<4xi16>
  %tail = vector.transfer_read %buffer[%c1, %c2], %padding : memref<2x4xi16>, vector<3xi16>
  %r = bufferization.to_tensor %buffer restrict : memref<2x4xi16> to tensor<2x4xi16>
  return %r, %tail : tensor<2x4xi16>, vector<3xi16>
}

// -----
// Threads fill a buffer of run-time size backwards; masked and partial stores then overwrite parts.
// difftest-format: 1
// difftest-run: {"args": [[-10, -20, -30, -40], 3], "expect": [[-10, 1, -10, -40]]}
// difftest-run: {"args": [[-10, -20, -30, -40], 7], "expect": [[-10, 5, -10, -20]]}
func.func @main(%v: vector<4xi8>, %n: index) -> vector<4xi8> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %buffer = memref.alloc(%n) : memref<?xi8>
  %size = memref.dim %buffer, %c0 : memref<?xi8>
  scf.forall (%i) in (%size) {
    %at = affine.apply affine_map<(d0)[s0] -> (s0 - d0 - 1)>(%i)[%size]
    %x = arith.index_cast %i : index to i8
    memref.store %x, %buffer[%at] : memref<?xi8>
  }
  %first = vector.constant_mask [1] : vector<4xi1>
  vector.maskedstore %buffer[%c0], %first, %v : memref<?xi8>, vector<4xi1>, vector<4xi8>
  vector.transfer_write %v, %buffer[%c2] : vector<4xi8>, memref<?xi8>
  %inside = vector.create_mask %size : vector<4xi1>
  %lanes = vector.step : vector<4xindex>
  %r = vector.gather %buffer[%c0] [%lanes], %inside, %v : memref<?xi8>, vector<4xindex>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  memref.dealloc %buffer : memref<?xi8>
  return %r : vector<4xi8>
}
