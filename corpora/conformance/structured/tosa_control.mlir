// A branch and a loop whose regions take their values as arguments.
// difftest-format: 1
// difftest-run: {"args": [[[[15806, 16620], [13980, -17475], [-20329, 4359]], [[-10992, -30481], [-4898, 18014], [-7453, -5689]]], 0], "expect": [[[[15806, 16620], [13980, -17475], [-20329, 4359]], [[-10992, -30481], [-4898, 18014], [-7453, -5689]]], [[[-162632, 34872], [111840, -139800], [126448, 132960]], [[-59624, -45512], [-39184, 144112], [-87936, -243848]]]]}
// difftest-run: {"args": [[[[32767, 32767], [-1, 32767], [-1, 32767]], [[0, 32767], [-1, 0], [32767, 32767]]], 1], "expect": [[[[32767, 0], [0, 32767], [0, 0]], [[0, 0], [0, 0], [-32768, 0]]], [[[-8, 262136], [-8, 262136], [262136, 262136]], [[262136, 262136], [-8, 0], [0, 262136]]]]}
func.func @main(%arg0: tensor<2x3x2xi32>, %arg1: tensor<i1>) -> (tensor<2x3x2xi32>, tensor<2x3x2xi32>) {
  %0 = "tosa.const"() <{values = dense<-9> : tensor<1xi32>}> : () -> tensor<1xi32>
  %5 = tosa.cond_if %arg1 (%1 = %arg0) : tensor<i1> (tensor<2x3x2xi32>) -> (tensor<2x3x2xi32>) {
  ^bb0(%1: tensor<2x3x2xi32>):
    %2 = tosa.reduce_min %1 {axis = 0 : i32} : (tensor<2x3x2xi32>) -> tensor<1x3x2xi32>
    %3 = tosa.bitwise_xor %1, %2 : (tensor<2x3x2xi32>, tensor<1x3x2xi32>) -> tensor<2x3x2xi32>
    tosa.yield %3 : tensor<2x3x2xi32>
  } else {
  ^bb0(%4: tensor<2x3x2xi32>):
    tosa.yield %4 : tensor<2x3x2xi32>
  }
  %shape_6 = tosa.const_shape {values = dense<> : tensor<0xindex>} : () -> !tosa.shape<0>
  %6 = tosa.reshape %0, %shape_6 : (tensor<1xi32>, !tosa.shape<0>) -> tensor<i32>
  %17, %18 = tosa.while_loop (%7 = %6, %8 = %arg0) : (tensor<i32>, tensor<2x3x2xi32>) -> (tensor<i32>, tensor<2x3x2xi32>) {
    %9 = "tosa.const"() <{values = dense<-6> : tensor<i32>}> : () -> tensor<i32>
    %10 = tosa.greater %9, %7 : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %10 : tensor<i1>
  } do {
  ^bb0(%11: tensor<i32>, %12: tensor<2x3x2xi32>):
    %13 = "tosa.const"() <{values = dense<1> : tensor<i32>}> : () -> tensor<i32>
    %14 = tosa.add %11, %13 : (tensor<i32>, tensor<i32>) -> tensor<i32>
    %15 = tosa.reverse %12 {axis = 1 : i32} : (tensor<2x3x2xi32>) -> tensor<2x3x2xi32>
    %16 = tosa.add %15, %15 : (tensor<2x3x2xi32>, tensor<2x3x2xi32>) -> tensor<2x3x2xi32>
    tosa.yield %14, %16 : tensor<i32>, tensor<2x3x2xi32>
  }
  return %5, %18 : tensor<2x3x2xi32>, tensor<2x3x2xi32>
}
