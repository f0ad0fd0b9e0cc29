// Each element comes from the one above it and to its right.
// For: affine-loop-tile
func.func @skewed_stencil(%a: tensor<5x5xi8>) -> tensor<5x5xi8> {
  %m = memref.alloc() : memref<5x5xi8>
  bufferization.materialize_in_destination %a in writable %m : (tensor<5x5xi8>, memref<5x5xi8>) -> ()
  affine.for %i = 1 to 5 {
    affine.for %j = 0 to 4 {
      %x = affine.load %m[%i - 1, %j + 1] : memref<5x5xi8>
      affine.store %x, %m[%i, %j] : memref<5x5xi8>
    }
  }
  %r = bufferization.to_tensor %m restrict : memref<5x5xi8> to tensor<5x5xi8>
  return %r : tensor<5x5xi8>
}
