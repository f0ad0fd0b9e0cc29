// Reductions keep their axis. Of equal elements, argmax gives the first.
// difftest-format: 1
// difftest-run: {"args": [[[[[63, 66], [116, -120], [-53, 123], [-15, -27], [-62, -123]], [[-117, 121], [-124, -93], [-65, -56], [92, -45], [-87, -28]], [[48, -14], [-65, -98], [-112, -3], [-79, 21], [45, -31]], [[0, -114], [12, -82], [-12, -100], [-58, -22], [-3, -121]]]], [[[-17729, -6600], [-28683, -71], [2724, 16573]], [[-3788, -16441], [-31123, 27121], [-22550, 17893]]], [[1, 0, 0, 2], [2, 0, 2, 0]]], "expect": [[[[1, 2], [3, 0], [0, 3], [1, 3]]], [[[-43688]]], [[1]]]}
// difftest-run: {"args": [[[[[-128, 127], [127, 0], [127, -128], [0, 127], [127, 127]], [[0, 127], [-1, 0], [-128, 127], [0, 0], [127, 0]], [[-1, 127], [127, 127], [127, -128], [127, -128], [127, 0]], [[-1, 0], [127, -1], [127, 0], [-128, -1], [127, 127]]]], [[[32767, 32767], [-32768, -32768], [-32768, 32767]], [[32767, 32767], [0, -32768], [32767, -1]]], [[0, 1, 2, 0], [1, 0, 0, 2]]], "expect": [[[[1, 0], [4, 0], [1, 0], [1, 4]]], [[[32766]]], [[0]]]}
func.func @main(%arg0: tensor<1x4x5x2xi8>, %arg1: tensor<2x3x2xi32>, %arg2: tensor<2x4xi32>) -> (tensor<1x4x2xi32>, tensor<1x1x1xi32>, tensor<1x1xi1>) {
  %0 = tosa.argmax %arg0 {axis = 2 : i32} : (tensor<1x4x5x2xi8>) -> tensor<1x4x2xi32>
  %1 = tosa.reduce_sum %arg1 {axis = 1 : i32} : (tensor<2x3x2xi32>) -> tensor<2x1x2xi32>
  %2 = tosa.reduce_max %1 {axis = 0 : i32} : (tensor<2x1x2xi32>) -> tensor<1x1x2xi32>
  %3 = tosa.reduce_min %2 {axis = 2 : i32} : (tensor<1x1x2xi32>) -> tensor<1x1x1xi32>
  %4 = tosa.cast %arg2 : (tensor<2x4xi32>) -> tensor<2x4xi1>
  %5 = tosa.reduce_all %4 {axis = 0 : i32} : (tensor<2x4xi1>) -> tensor<1x4xi1>
  %6 = tosa.reduce_any %5 {axis = 1 : i32} : (tensor<1x4xi1>) -> tensor<1x1xi1>
  return %0, %3, %6 : tensor<1x4x2xi32>, tensor<1x1x1xi32>, tensor<1x1xi1>
}
