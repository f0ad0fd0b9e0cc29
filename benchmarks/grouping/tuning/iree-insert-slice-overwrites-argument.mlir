// A function that returns an argument and an insert_slice into it gives the inserted elements in both
// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:llvm-cpu,cpu=x86-64,storage=bytes", "backend": "iree:llvm-cpu,cpu=x86-64,storage=bytes", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[127], [-60, 54]], "expect": [[127, 54], [-60, 54]]}
func.func @main(%arg0: vector<1xi8>, %arg1: vector<2xi8>) -> (vector<2xi8>, vector<2xi8>) {
  %0 = vector.insert_strided_slice %arg0, %arg1 {offsets = [0], strides = [1]} : vector<1xi8> into vector<2xi8>
  return %0, %arg1 : vector<2xi8>, vector<2xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:vmvx,storage=bytes", "backend": "iree:vmvx,storage=bytes", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-740011725, 128], [-253685733, 32767, 1, -1038068419, 128]], "expect": [[-253685733, 32767, 1, -1038068419, 128], [-253685733, 32767, -740011725, 128, 128]]}
func.func @main(%arg0: vector<2xi32>, %arg1: vector<5xi32>) -> (vector<5xi32>, vector<5xi32>) {
  %0 = vector.insert_strided_slice %arg0, %arg1 {offsets = [2], strides = [1]} : vector<2xi32> into vector<5xi32>
  return %arg1, %0 : vector<5xi32>, vector<5xi32>
}

// -----

// difftest-format: 1
// difftest-kind: "mismatch"
// difftest-cell: {"label": "iree:llvm-cpu,cpu=x86-64,storage=bytes", "backend": "iree:llvm-cpu,cpu=x86-64,storage=bytes", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-129], [3, -11437, 7]], "expect": [[3, -129, 7], [3, -11437, 7]]}
func.func @main(%arg0: tensor<1xi16>, %arg1: tensor<3xi16>) -> (tensor<3xi16>, tensor<3xi16>) {
  %0 = tensor.insert_slice %arg0 into %arg1[1] [1] [1] : tensor<1xi16> into tensor<3xi16>
  return %0, %arg1 : tensor<3xi16>, tensor<3xi16>
}
