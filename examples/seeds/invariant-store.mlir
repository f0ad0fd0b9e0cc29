// Stores that do not vary with their loops, one of which may never run.
// For: affine-loop-invariant-code-motion
func.func @invariant_store(%a: i32, %b: i32, %n: i4) -> i32 {
  %end = arith.index_cast %n : i4 to index
  %m = memref.alloc() : memref<1xi32>
  affine.store %a, %m[0] : memref<1xi32>
  affine.for %i = 0 to 4 {
    affine.if affine_set<(d0) : (d0 - 5 >= 0)>(%end) {
      affine.store %b, %m[0] : memref<1xi32>
    }
  }
  affine.for %i = 0 to %end {
    affine.store %b, %m[0] : memref<1xi32>
  }
  %r = affine.load %m[0] : memref<1xi32>
  return %r : i32
}
