// vector-combine narrows the load of %part to <3 x i2>, so its spare bits reach the result.
// difftest-format: 1
// difftest-run: {"args": [[1, 0, -1], [0, 0, 0, 0, 0, 0, 0]]}
// difftest-run: {"args": [[0, 0, 0], [0, 0, 0, 0, 0, 0, 0]]}
// difftest-run: {"args": [[0, 1, 0], [1, 0, 0, 0, 0, 0, 0]]}
func.func @main(%part: vector<3xi2>, %whole: vector<7xi2>) -> vector<7xi2> {
  %r = vector.insert_strided_slice %part, %whole {offsets = [2], strides = [1]} : vector<3xi2> into vector<7xi2>
  return %r : vector<7xi2>
}
