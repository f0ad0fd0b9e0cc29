// TOSA's structured ops, as people write them. Arguments: images, sums, indices and a condition.
!image = tensor<1x4x5x2xi8>
!sums = tensor<2x3x2xi32>
!byte = tensor<1xi8>
func.func @main(%x: !image, %v: !sums, %i: tensor<2x4xi32>, %c: tensor<i1>)
    -> (tensor<1x2x4x3xi8>, tensor<1x4x5x4xi32>, tensor<2x3x3xi16>, tensor<1x2x5x2xi8>, tensor<1x4x2xi32>,
        tensor<6x5xi32>, tensor<2x4x2xi32>, tensor<1x1x1xi32>, tensor<1x1xi1>, !sums, !sums, tensor<2x3x1xi32>) {
  %zero = "tosa.const"() <{values = dense<0> : !byte}> : () -> !byte
  %point = "tosa.const"() <{values = dense<-7> : !byte}> : () -> !byte
  %zero4 = "tosa.const"() <{values = dense<0> : tensor<1xi4>}> : () -> tensor<1xi4>
  %zero16 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %zero32 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %zero48 = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>

  %w = "tosa.const"() <{values = dense<"0x010F0709020E030D040C050B060A0009010F0700020E030D"> : tensor<3x2x2x2xi4>}> : () -> tensor<3x2x2x2xi4>
  %bias = "tosa.const"() <{values = dense<[100, -50, 7]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %conv = tosa.conv2d %x, %w, %bias, %point, %zero4
      {acc_type = i32, pad = array<i64: 0, 0, 1, 0>, stride = array<i64: 2, 1>, dilation = array<i64: 1, 2>, local_bound = true}
      : (!image, tensor<3x2x2x2xi4>, tensor<3xi32>, !byte, tensor<1xi4>) -> tensor<1x2x4x3xi32>
  %multipliers = "tosa.const"() <{values = dense<[1518500250, 1073741824, 2040109466]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %shifts = "tosa.const"() <{values = dense<[35, 34, 36]> : tensor<3xi8>}> : () -> tensor<3xi8>
  %scaled = tosa.rescale %conv, %multipliers, %shifts, %zero32, %point
      {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false}
      : (tensor<1x2x4x3xi32>, tensor<3xi32>, tensor<3xi8>, tensor<1xi32>, !byte) -> tensor<1x2x4x3xi8>

  %taps = "tosa.const"() <{values = dense<[[[[1, -128], [127, 5]], [[-9, 40], [0, -77]]]]> : tensor<1x2x2x2xi8>}> : () -> tensor<1x2x2x2xi8>
  %depthwise = tosa.depthwise_conv2d %x, %taps, %zero32, %point, %point
      {acc_type = i32, pad = array<i64: 0, 0, 0, 1>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (!image, tensor<1x2x2x2xi8>, tensor<1xi32>, !byte, !byte) -> tensor<1x4x5x4xi32>

  %a = tosa.cast %v : (!sums) -> tensor<2x3x2xi16>
  %b = tosa.transpose %a {perms = array<i32: 0, 2, 1>} : (tensor<2x3x2xi16>) -> tensor<2x2x3xi16>
  %product = tosa.matmul %a, %b, %zero16, %zero16
      : (tensor<2x3x2xi16>, tensor<2x2x3xi16>, tensor<1xi16>, tensor<1xi16>) -> tensor<2x3x3xi48>
  %kept = tosa.identity %product : (tensor<2x3x3xi48>) -> tensor<2x3x3xi48>
  %multiplier = "tosa.const"() <{values = dense<19689> : tensor<1xi16>}> : () -> tensor<1xi16>
  %shift = "tosa.const"() <{values = dense<31> : !byte}> : () -> !byte
  %narrowed = tosa.rescale %kept, %multiplier, %shift, %zero48, %zero16
      {scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<2x3x3xi48>, tensor<1xi16>, !byte, tensor<1xi48>, tensor<1xi16>) -> tensor<2x3x3xi16>

  %mean = tosa.avg_pool2d %x, %point, %zero {acc_type = i32, kernel = array<i64: 3, 2>, pad = array<i64: 1, 0, 0, 1>, stride = array<i64: 1, 1>}
      : (!image, !byte, !byte) -> tensor<1x3x5x2xi8>
  %greatest = tosa.max_pool2d %mean {kernel = array<i64: 2, 2>, pad = array<i64: 0, 1, 1, 0>, stride = array<i64: 2, 1>, nan_mode = IGNORE}
      : (tensor<1x3x5x2xi8>) -> tensor<1x2x5x2xi8>
  %where = tosa.argmax %x {axis = 2 : i32} : (!image) -> tensor<1x4x2xi32>

  %flat_shape = tosa.const_shape {values = dense<[-1, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %ones = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %twos = tosa.const_shape {values = dense<2> : tensor<2xindex>} : () -> !tosa.shape<2>
  %padding = tosa.const_shape {values = dense<[0, 0, 1, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %filler = "tosa.const"() <{values = dense<-9> : tensor<1xi32>}> : () -> tensor<1xi32>
  %flat = tosa.reshape %v, %flat_shape : (!sums, !tosa.shape<2>) -> tensor<3x4xi32>
  %part = tosa.slice %flat, %ones, %twos : (tensor<3x4xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x2xi32>
  %tiled = tosa.tile %part, %twos : (tensor<2x2xi32>, !tosa.shape<2>) -> tensor<4x4xi32>
  %joined = tosa.concat %tiled, %i {axis = 0 : i32} : (tensor<4x4xi32>, tensor<2x4xi32>) -> tensor<6x4xi32>
  %padded = tosa.pad %joined, %padding, %filler : (tensor<6x4xi32>, !tosa.shape<4>, tensor<1xi32>) -> tensor<6x5xi32>
  %gathered = tosa.gather %v, %i : (!sums, tensor<2x4xi32>) -> tensor<2x4x2xi32>

  %sum = tosa.reduce_sum %v {axis = 1 : i32} : (!sums) -> tensor<2x1x2xi32>
  %max = tosa.reduce_max %sum {axis = 0 : i32} : (tensor<2x1x2xi32>) -> tensor<1x1x2xi32>
  %min = tosa.reduce_min %max {axis = 2 : i32} : (tensor<1x1x2xi32>) -> tensor<1x1x1xi32>
  %wrapped = tosa.reduce_product %v {axis = 2 : i32} : (!sums) -> tensor<2x3x1xi32>
  %set = tosa.cast %i : (tensor<2x4xi32>) -> tensor<2x4xi1>
  %all = tosa.reduce_all %set {axis = 0 : i32} : (tensor<2x4xi1>) -> tensor<1x4xi1>
  %any = tosa.reduce_any %all {axis = 1 : i32} : (tensor<1x4xi1>) -> tensor<1x1xi1>

  %chosen = tosa.cond_if %c (%p = %v) : tensor<i1> (!sums) -> !sums {
  ^bb0(%p: !sums):
    %q = tosa.reduce_min %p {axis = 0 : i32} : (!sums) -> tensor<1x3x2xi32>
    %r = tosa.bitwise_xor %p, %q : (!sums, tensor<1x3x2xi32>) -> !sums
    tosa.yield %r : !sums
  } else {
  ^bb0(%p: !sums):
    tosa.yield %p : !sums
  }
  %no_axes = tosa.const_shape {values = dense<> : tensor<0xindex>} : () -> !tosa.shape<0>
  %start = tosa.reshape %filler, %no_axes : (tensor<1xi32>, !tosa.shape<0>) -> tensor<i32>
  %looped:2 = tosa.while_loop (%n = %start, %p = %v) : (tensor<i32>, !sums) -> (tensor<i32>, !sums) {
    %end = "tosa.const"() <{values = dense<-6> : tensor<i32>}> : () -> tensor<i32>
    %go = tosa.greater %end, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %go : tensor<i1>
  } do {
  ^bb0(%n: tensor<i32>, %p: !sums):
    %one = "tosa.const"() <{values = dense<1> : tensor<i32>}> : () -> tensor<i32>
    %next = tosa.add %n, %one : (tensor<i32>, tensor<i32>) -> tensor<i32>
    %turned = tosa.reverse %p {axis = 1 : i32} : (!sums) -> !sums
    %twice = tosa.add %turned, %turned : (!sums, !sums) -> !sums
    tosa.yield %next, %twice : tensor<i32>, !sums
  }
  return %scaled, %depthwise, %narrowed, %greatest, %where, %padded, %gathered, %min, %any, %chosen, %looped#1, %wrapped
      : tensor<1x2x4x3xi8>, tensor<1x4x5x4xi32>, tensor<2x3x3xi16>, tensor<1x2x5x2xi8>, tensor<1x4x2xi32>,
        tensor<6x5xi32>, tensor<2x4x2xi32>, tensor<1x1x1xi32>, tensor<1x1xi1>, !sums, !sums, tensor<2x3x1xi32>
}
