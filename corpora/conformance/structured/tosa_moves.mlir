// A reshape, a slice, a tile, a concat and a pad, and a gather.
// difftest-format: 1
// difftest-run: {"args": [[[[-17653, 14784], [24314, -25959], [334, -8764]], [[14768, 28170], [2293, 16326], [-12051, 5232]]], [[1, 1, 1, 1], [1, 2, 0, 1]]], "expect": [[[-9, -8764, 14768, -8764, 14768], [-9, 16326, -12051, 16326, -12051], [-9, -8764, 14768, -8764, 14768], [-9, 16326, -12051, 16326, -12051], [-9, 1, 1, 1, 1], [-9, 1, 2, 0, 1]], [[[24314, -25959], [24314, -25959], [24314, -25959], [24314, -25959]], [[2293, 16326], [-12051, 5232], [14768, 28170], [2293, 16326]]]]}
// difftest-run: {"args": [[[[-32768, 0], [-1, 32767], [-1, 32767]], [[-1, -1], [0, 0], [-1, 32767]]], [[0, 1, 2, 0], [1, 0, 0, 2]]], "expect": [[[-9, 32767, -1, 32767, -1], [-9, 0, -1, 0, -1], [-9, 32767, -1, 32767, -1], [-9, 0, -1, 0, -1], [-9, 0, 1, 2, 0], [-9, 1, 0, 0, 2]], [[[-32768, 0], [-1, 32767], [-1, 32767], [-32768, 0]], [[0, 0], [-1, -1], [-1, -1], [-1, 32767]]]]}
func.func @main(%arg0: tensor<2x3x2xi32>, %arg1: tensor<2x4xi32>) -> (tensor<6x5xi32>, tensor<2x4x2xi32>) {
  %0 = "tosa.const"() <{values = dense<-9> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shape_1 = tosa.const_shape {values = dense<[3, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.reshape %arg0, %shape_1 : (tensor<2x3x2xi32>, !tosa.shape<2>) -> tensor<3x4xi32>
  %start_2 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size_2 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.slice %1, %start_2, %size_2 : (tensor<3x4xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x2xi32>
  %multiples_3 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %3 = tosa.tile %2, %multiples_3 : (tensor<2x2xi32>, !tosa.shape<2>) -> tensor<4x4xi32>
  %4 = tosa.concat %3, %arg1 {axis = 0 : i32} : (tensor<4x4xi32>, tensor<2x4xi32>) -> tensor<6x4xi32>
  %padding_5 = tosa.const_shape {values = dense<[0, 0, 1, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %5 = tosa.pad %4, %padding_5, %0 : (tensor<6x4xi32>, !tosa.shape<4>, tensor<1xi32>) -> tensor<6x5xi32>
  %6 = tosa.gather %arg0, %arg1 : (tensor<2x3x2xi32>, tensor<2x4xi32>) -> tensor<2x4x2xi32>
  return %5, %6 : tensor<6x5xi32>, tensor<2x4x2xi32>
}
