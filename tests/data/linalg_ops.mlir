// The ops that stand for loop nests or lay elements out anew, in each of their forms.
#mk = affine_map<(m, n, k) -> (m, k)>
#nk = affine_map<(m, n, k) -> (n, k)>
#mn = affine_map<(m, n, k) -> (m, n)>
#k = affine_map<(m, n, k) -> (k)>
#trait = {doc = "A times B transposed", indexing_maps = [#mk, #nk, #mn],
          iterator_types = ["parallel", "parallel", "reduction"]}
!a = tensor<2x3xi8>
!c = tensor<2x2xi32>
!row = tensor<2xi32>
!image = tensor<1x5x5x2xi8>
func.func @main(%a: !a, %c: !c, %row: !row, %k: tensor<3xi8>, %s: i8, %z: i32, %n: index,
                %image: !image, %filter: tensor<2x2x2x3xi8>, %o: tensor<1x2x3x3xi32>,
                %d: tensor<?x3xi8>, %v: vector<2x3xi8>, %w: vector<2x2xi32>, %u: vector<3xi8>,
                %mask: vector<3x2xi1>) -> !c {
  %generic = linalg.generic #trait ins(%a, %a : !a, !a) outs(%c : !c) {
  ^bb0(%x: i8, %y: i8, %total: i32):
    %i = linalg.index 2 : index
    %term = arith.index_cast %i : index to i32
    %sum = arith.addi %total, %term : i32
    linalg.yield %sum : i32
  } -> !c
  %both:2 = linalg.generic {indexing_maps = [affine_map<(i, j) -> ()>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ((i + 1) mod 2)>],
                            iterator_types = ["parallel", "reduction"]} ins(%z : i32) outs(%c, %row : !c, !row) {
  ^bb0(%x: i32, %y: i32, %total: i32):
    %less = arith.subi %total, %y : i32
    linalg.yield %x, %less : i32, i32
  } -> (!c, !row)
  %wide = tensor.empty() : tensor<3xi32>
  %short_map = linalg.map { arith.extui } ins(%k : tensor<3xi8>) outs(%wide : tensor<3xi32>)
  %map = linalg.map ins(%c : !c) outs(%c : !c) (%x: i32, %old: i32) {
    %y = arith.subi %x, %old : i32
    linalg.yield %y : i32
  }
  %short_reduce = linalg.reduce { arith.subi {overflowFlags = #arith.overflow<nsw>} } ins(%c : !c) outs(%row : !row) dimensions = [1]
  %reduce = linalg.reduce ins(%a : !a) outs(%row : !row) dimensions = [1] (%x: i8, %total: i32) {
    %y = arith.extui %x : i8 to i32
    %most = arith.maxsi %y, %total : i32
    linalg.yield %most : i32
  }
  %fill = linalg.fill ins(%s : i8) outs(%d : tensor<?x3xi8>) -> tensor<?x3xi8>
  %transpose = linalg.transpose ins(%c : !c) outs(%c : !c) permutation = [1, 0]
  %broadcast = linalg.broadcast ins(%row : !row) outs(%c : !c) dimensions = [1]
  %matmul = linalg.matmul ins(%c, %c : !c, !c) outs(%c : !c) -> !c
  %own_maps = linalg.matmul indexing_maps = [#k, #nk, #mn] {cast = #linalg.type_fn<cast_unsigned>} ins(%k, %a : tensor<3xi8>, !a) outs(%c : !c) -> !c
  %contract = linalg.contract indexing_maps = [#mk, #nk, #mn] ins(%a, %a : !a, !a) outs(%c : !c) -> !c
  %quantised = linalg.quantized_matmul ins(%c, %c, %s, %z : !c, !c, i8, i32) outs(%c : !c) -> !c
  %conv = linalg.conv_2d_nhwc_hwcf {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<2> : vector<2xi64>}
      ins(%image, %filter : !image, tensor<2x2x2x3xi8>) outs(%o : tensor<1x2x3x3xi32>) -> tensor<1x2x3x3xi32>
  %window = tensor.empty() : tensor<1x1xf32>
  %pool = linalg.pooling_nhwc_max_unsigned ins(%image, %window : !image, tensor<1x1xf32>) outs(%image : !image) -> !image
  %tiles = tensor.empty() : tensor<2x1x2x3xi8>
  %pack = linalg.pack %a padding_value(%s : i8) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [2, 3] into %tiles : !a -> tensor<2x1x2x3xi8>
  %any_tiles = tensor.empty(%n, %n) : tensor<?x3x?xi8>
  %unpack = linalg.unpack %any_tiles inner_dims_pos = [0] inner_tiles = [%n] into %d : tensor<?x3x?xi8> -> tensor<?x3xi8>
  %pad = tensor.pad %a nofold low[1, %n] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %s : i8
  } : !a to tensor<3x?xi8>
  %generate = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    %sum = arith.addi %i, %j : index
    tensor.yield %sum : index
  } : tensor<?x2xindex>
  %cast = tensor.cast %d : tensor<?x3xi8> to tensor<2x?xi8>
  %reshape = tensor.reshape %d(%row) : (tensor<?x3xi8>, !row) -> tensor<?x2xi8>
  %insert = tensor.insert %s into %a[%n, %n] : !a
  %listed = tensor.from_elements %s, %s : tensor<2x1xi8>
  %lanes = vector.contract {indexing_maps = [#mk, #nk, #mn], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<maxui>}
      %v, %v, %w : vector<2x3xi8>, vector<2x3xi8> into vector<2x2xi32>
  %outer = vector.outerproduct %u, %u : vector<3xi8>, vector<3xi8>
  %scaled = vector.outerproduct %u, %s, %u {kind = #vector.kind<xor>} : vector<3xi8>, i8
  %read = vector.transfer_read %d[%n, %n], %s, %mask {permutation_map = affine_map<(i, j) -> (j, i)>} : tensor<?x3xi8>, vector<2x3xi8>
  %spread = vector.transfer_read %a[%n, %n], %s {in_bounds = [true, false], permutation_map = affine_map<(i, j) -> (0, i)>} : !a, vector<4x3xi8>
  %write = vector.transfer_write %u, %d[%n, %n] : vector<3xi8>, tensor<?x3xi8>
  return %generic : !c
}
