// One of each op for control, masks and memory, beyond those of every_op.mlir.
#both = affine_map<(d0)[s0] -> (d0, s0)>
#inside = affine_set<(d0)[s0] : (d0 + s0 >= 0, d0 == 0)>
!view = memref<2xi8, strided<[2], offset: ?>>
func.func private @store_first(%x: i8, %buffer: memref<?xi8>) {
  affine.store %x, %buffer[0] : memref<?xi8>
  return
}
func.func private @twice(%x: i8) -> i8 {
  %r = arith.addi %x, %x : i8
  return %r : i8
}
func.func @main(%a: tensor<8xi8>, %n: index, %v: vector<4xi8>, %at: vector<4xi32>, %x: i8) -> (tensor<8xi8>, i8) {
  %c0 = arith.constant 0 : index
  %tiled = scf.forall (%i, %j) = (0, %c0) to (4, %n) step (2, 1) shared_outs(%shared = %a) -> (tensor<8xi8>) {
    %size = affine.min #both(%i)[%n]
    %tile = tensor.extract_slice %shared[%i] [%size] [1] : tensor<8xi8> to tensor<?xi8>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %shared[%i] [%size] [1] : tensor<?xi8> into tensor<8xi8>
      tensor.parallel_insert_slice %tile into %shared[%j] [%size] [2] : tensor<?xi8> into tensor<8xi8>
    }
  }
  %chosen = scf.index_switch %n -> i8
  case 2 { scf.yield %x : i8 }
  case -5 {
    %y = func.call @twice(%x) : (i8) -> i8
    scf.yield %y : i8
  }
  default {
    %y = func.call @twice(%x) : (i8) -> i8
    scf.yield %y : i8
  }
  %heap = memref.alloc(%n) {alignment = 64} : memref<?xi8>
  %stack = memref.alloca() : memref<8xi8>
  %length = memref.dim %heap, %c0 : memref<?xi8>
  %cast = memref.cast %stack : memref<8xi8> to memref<?xi8>
  call @store_first(%x, %cast) : (i8, memref<?xi8>) -> ()
  scf.forall (%i) in (4) {
    memref.store %x, %heap[%i] : memref<?xi8>
  }
  %last = affine.for %i = max #both(%c0)[%n] to %n step 2 iter_args(%kept = %x) -> (i8) {
    %loaded = affine.load %heap[%i + symbol(%n) * 2] : memref<?xi8>
    %rounded = affine.apply affine_map<(d0)[s0] -> (d0 floordiv 3 + s0 mod 4)>(%i)[%n]
    %most = affine.max #both(%i)[%n]
    %next = affine.if #inside(%rounded)[%length] -> i8 {
      affine.yield %loaded : i8
    } else {
      affine.yield %kept : i8
    }
    affine.if #inside(%i)[%n] {
      affine.for %j = -1 to 3 {
      }
    }
    affine.yield %next : i8
  }
  %view = memref.subview %stack[%n] [2] [2] : memref<8xi8> to !view
  %matrix = memref.alloc() : memref<3x4xi4>
  %column = memref.subview %matrix[0, 1] [3, 1] [1, 1] : memref<3x4xi4> to memref<3xi4, strided<[4], offset: 1>>
  %element = memref.load %view[%c0] : !view
  memref.copy %heap, %stack : memref<?xi8> to memref<8xi8>
  bufferization.materialize_in_destination %a in writable %stack : (tensor<8xi8>, memref<8xi8>) -> ()
  %tensor = bufferization.to_tensor %stack restrict writable : memref<8xi8> to tensor<8xi8>
  %buffer = bufferization.to_buffer %a read_only : tensor<8xi8> to memref<8xi8>
  %mask = vector.create_mask %n : vector<4xi1>
  %fixed = vector.constant_mask [1, 2] : vector<2x3xi1>
  %lanes = vector.step : vector<4xindex>
  %row = vector.load %heap[%c0] : memref<?xi8>, vector<4xi8>
  vector.store %row, %heap[%c0] : memref<?xi8>, vector<4xi8>
  %some = vector.maskedload %heap[%c0], %mask, %v : memref<?xi8>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  vector.maskedstore %heap[%c0], %mask, %v : memref<?xi8>, vector<4xi1>, vector<4xi8>
  %picked = vector.gather %a[%c0] [%at], %mask, %v : tensor<8xi8>, vector<4xi32>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  vector.scatter %heap[%c0] [%at], %mask, %v : memref<?xi8>, vector<4xi32>, vector<4xi1>, vector<4xi8>
  %sum = vector.mask %mask { vector.reduction <add>, %v : vector<4xi8> into i8 } : vector<4xi1> -> i8
  memref.dealloc %heap : memref<?xi8>
  return %tiled, %chosen : tensor<8xi8>, i8
}
