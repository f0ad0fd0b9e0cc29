// ExpandTensorShapes makes an invalid select from one whose condition is a dynamic tensor
// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "iree:llvm-cpu,cpu=x86-64,storage=bytes", "backend": "iree:llvm-cpu,cpu=x86-64,storage=bytes", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[1], [-1], [-1]], "expect": [[-1]]}
func.func @main(%arg0: tensor<?xi1>, %arg1: tensor<?xi8>, %arg2: tensor<?xi8>) -> tensor<?xi8> {
  %0 = arith.select %arg0, %arg1, %arg2 : tensor<?xi1>, tensor<?xi8>
  return %0 : tensor<?xi8>
}

// -----

// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "iree:vmvx,storage=bytes", "backend": "iree:vmvx,storage=bytes", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[-1], [-1]], "expect": [[-1]]}
func.func @main(%arg0: tensor<?xi32>, %arg1: tensor<?xi32>) -> tensor<?xi32> {
  %0 = arith.cmpi slt, %arg0, %arg1 : tensor<?xi32>
  %1 = arith.addi %arg0, %arg1 : tensor<?xi32>
  %2 = arith.select %0, %1, %arg1 : tensor<?xi1>, tensor<?xi32>
  return %2 : tensor<?xi32>
}

// -----

// difftest-format: 1
// difftest-kind: "rejected"
// difftest-cell: {"label": "iree:llvm-cpu,cpu=x86-64,storage=bytes", "backend": "iree:llvm-cpu,cpu=x86-64,storage=bytes", "pipeline": "source", "passes": [], "junk": 1}
// difftest-run: {"args": [[[1, 1]], [[-1, -1]], [[-1, -1]]], "expect": [[[1, 1]]]}
func.func @main(%arg0: tensor<?x2xi1>, %arg1: tensor<?x2xi16>, %arg2: tensor<?x2xi16>) -> tensor<?x2xi16> {
  %0 = arith.select %arg0, %arg1, %arg2 : tensor<?x2xi1>, tensor<?x2xi16>
  %1 = arith.muli %0, %arg1 : tensor<?x2xi16>
  return %1 : tensor<?x2xi16>
}
