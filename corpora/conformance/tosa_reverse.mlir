// tosa.reverse turns one axis round, whether its size is static or known only at run time.
// difftest-format: 1
// difftest-run: {"args": [[[1, 2, 3], [4, 5, -128]], [1, 1, 0, 1, 0, 0, 0, 0, 0]], "expect": [[[4, 5, -128], [1, 2, 3]], [[3, 2, 1], [-128, 5, 4]], [0, 0, 0, 0, 0, 1, 0, 1, 1]]}
// difftest-run: {"args": [[[0, 0, 127], [-1, 0, 0]], [1]], "expect": [[[-1, 0, 0], [0, 0, 127]], [[127, 0, 0], [0, 0, -1]], [1]]}
func.func @main(%a: tensor<2x3xi8>, %b: tensor<?xi1>) -> (tensor<2x3xi8>, tensor<2x3xi8>, tensor<?xi1>) {
  %rows = tosa.reverse %a {axis = 0 : i32} : (tensor<2x3xi8>) -> tensor<2x3xi8>
  %columns = tosa.reverse %a {axis = 1 : i32} : (tensor<2x3xi8>) -> tensor<2x3xi8>
  %bits = tosa.reverse %b {axis = 0 : i32} : (tensor<?xi1>) -> tensor<?xi1>
  return %rows, %columns, %bits : tensor<2x3xi8>, tensor<2x3xi8>, tensor<?xi1>
}
