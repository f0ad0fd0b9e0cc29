// Two loops whose bounds may both be negative.
// For: affine-loop-coalescing
func.func @nest_with_signed_bounds(%a: i32, %n: i4, %k: i4) -> i32 {
  %rows = arith.index_cast %n : i4 to index
  %columns = arith.index_cast %k : i4 to index
  %m = memref.alloc() : memref<1xi32>
  affine.store %a, %m[0] : memref<1xi32>
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to %columns {
      %x = affine.load %m[0] : memref<1xi32>
      %y = arith.addi %x, %a : i32
      affine.store %y, %m[0] : memref<1xi32>
    }
  }
  %r = affine.load %m[0] : memref<1xi32>
  return %r : i32
}
