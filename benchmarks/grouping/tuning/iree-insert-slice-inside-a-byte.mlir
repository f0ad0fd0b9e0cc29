// An insert_slice at an offset inside a byte is written from the start of that byte
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:llvm-cpu,cpu=x86-64,storage=packed", "backend": "iree:llvm-cpu,cpu=x86-64,storage=packed", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[1, -1, 1, 1], [0, -2, 0, 0, 1, -2, 1, -2, 0, -1, 1, -1]], "expect": [[0, -2, 0, 0, 1, -2, 1, 1, -1, 1, 1, -1]]}
func.func @main(%arg0: vector<4xi2>, %arg1: vector<12xi2>) -> vector<12xi2> {
  %0 = vector.insert_strided_slice %arg0, %arg1 {offsets = [7], strides = [1]} : vector<4xi2> into vector<12xi2>
  return %0 : vector<12xi2>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:llvm-cpu,cpu=x86-64,storage=bytes", "backend": "iree:llvm-cpu,cpu=x86-64,storage=bytes", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-3, -8], [-4, 5, -6, 6, 6, -8]], "expect": [[-4, -3, -8, 6, 6, -8]]}
func.func @main(%arg0: vector<2xi4>, %arg1: vector<6xi4>) -> vector<6xi4> {
  %0 = vector.insert_strided_slice %arg0, %arg1 {offsets = [1], strides = [1]} : vector<2xi4> into vector<6xi4>
  return %0 : vector<6xi4>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:llvm-cpu,cpu=x86-64,storage=bytes", "backend": "iree:llvm-cpu,cpu=x86-64,storage=bytes", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[5, -4, 4, 7], [-7, -8, 4, -8, 2, 7, 0, 4]], "expect": [[-7, -8, 4, 5, -4, 4, 7, 4]]}
func.func @main(%arg0: tensor<4xi4>, %arg1: tensor<8xi4>) -> tensor<8xi4> {
  %0 = tensor.insert_slice %arg0 into %arg1[3] [4] [1] : tensor<4xi4> into tensor<8xi4>
  return %0 : tensor<8xi4>
}
