// mlir:plain: refusal for if, extui, extsi, ori, trunci, minsi on i1
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 4294971691}
// difftest-message: "the lowering left 'vector.gather' unconverted"
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "vector.gather"}}
// difftest-pending: "it is not reduced yet"
// difftest-origin: {"seed": 1, "index": 4395, "options": ["-b", "mlir:plain", "--ops=structured"]}
// difftest-run: {"args": [[1, 1, 1], 1, [1, 1, 1], 1, 0], "expect": [[1, 1, 1, 1], [1, 1, 1]]}
// difftest-run: {"args": [[0, 0, 0], 0, [0, 0, 0], 0, 0], "expect": [[0, 0, 0, 0], [0, 0, 0]]}
// difftest-run: {"args": [[1, 1, 1], 1, [1, 1, 1], 1, 2], "expect": [[1, 1, 1, 1], [1, 1, 1]]}
// difftest-run: {"args": [[1, 0, 1], 0, [0, 1, 0], 0, 1], "expect": [[0, 0, 0, 0], [1, 0, 1]]}
// difftest-run: {"args": [[1, 0, 1], 0, [1, 1, 1], 0, 0], "expect": [[1, 1, 1, 1], [1, 0, 1]]}
// difftest-run: {"args": [[0, 1, 0], 0, [0, 1, 0], 0, 1], "expect": [[1, 1, 1, 1], [0, 1, 0]]}
// difftest-run: {"args": [[1, 0, 1], 0, [0, 0, 1], 1, 2], "expect": [[0, 0, 0, 0], [0, 0, 0]]}
// difftest-run: {"args": [[0, 0, 0], 0, [0, 0, 0], 1, 1], "expect": [[0, 0, 0, 0], [0, 0, 0]]}
// difftest-run: {"args": [[0, 1, 1], 0, [0, 0, 1], 0, 2], "expect": [[1, 1, 1, 1], [0, 1, 1]]}
// difftest-run: {"args": [[0, 1, 1], 1, [0, 1, 0], 1, 1], "expect": [[1, 1, 1, 1], [0, 1, 1]]}
// difftest-run: {"args": [[1, 0, 0], 1, [0, 0, 1], 1, 1], "expect": [[0, 0, 0, 0], [1, 0, 1]]}
// difftest-run: {"args": [[0, 1, 1], 1, [0, 1, 1], 1, 1], "expect": [[1, 1, 1, 1], [0, 1, 1]]}
// difftest-run: {"args": [[1, 1, 0], 0, [1, 1, 0], 0, 1], "expect": [[1, 1, 1, 1], [1, 1, 0]]}
// difftest-run: {"args": [[0, 0, 0], 0, [0, 1, 1], 1, 2], "expect": [[0, 0, 0, 0], [0, 0, 0]]}
// difftest-run: {"args": [[0, 1, 0], 1, [1, 0, 0], 0, 1], "expect": [[1, 1, 1, 1], [1, 1, 0]]}
// difftest-run: {"args": [[1, 0, 1], 1, [0, 0, 0], 1, 2], "expect": [[1, 1, 1, 1], [1, 0, 1]]}
// difftest-run: {"args": [[0, 1, 1], 0, [1, 0, 0], 0, 2], "expect": [[1, 1, 1, 1], [0, 1, 1]]}
// difftest-run: {"args": [[1, 0, 0], 0, [1, 1, 1], 0, 1], "expect": [[0, 0, 0, 0], [1, 0, 0]]}
// difftest-run: {"args": [[0, 0, 0], 1, [0, 0, 1], 1, 2], "expect": [[1, 1, 1, 1], [0, 0, 1]]}
// difftest-run: {"args": [[0, 1, 0], 0, [0, 0, 1], 0, 1], "expect": [[1, 1, 1, 1], [0, 1, 0]]}
// difftest-run: {"args": [[1, 1, 0], 1, [1, 1, 0], 1, 1], "expect": [[1, 1, 1, 1], [1, 1, 0]]}
// difftest-run: {"args": [[0, 0, 1], 0, [1, 0, 1], 1, 2], "expect": [[0, 0, 0, 0], [0, 0, 0]]}
// difftest-run: {"args": [[0, 0, 0], 1, [1, 0, 0], 1, 0], "expect": [[1, 1, 1, 1], [1, 0, 0]]}
// difftest-run: {"args": [[0, 1, 1], 1, [1, 0, 0], 0, 1], "expect": [[1, 1, 1, 1], [1, 1, 1]]}
// difftest-run: {"args": [[0, 1, 0], 1, [0, 0, 0], 0, 1], "expect": [[1, 1, 1, 1], [0, 1, 0]]}
// difftest-run: {"args": [[0, 0, 1], 1, [1, 1, 0], 1, 1], "expect": [[1, 1, 1, 1], [1, 1, 1]]}
// difftest-run: {"args": [[1, 0, 0], 0, [1, 0, 0], 1, 0], "expect": [[0, 0, 0, 0], [0, 0, 0]]}
// difftest-run: {"args": [[1, 0, 0], 1, [1, 0, 0], 1, 1], "expect": [[0, 0, 0, 0], [1, 0, 0]]}
// difftest-run: {"args": [[0, 0, 0], 1, [0, 0, 0], 1, 2], "expect": [[0, 0, 0, 0], [0, 0, 0]]}
// difftest-run: {"args": [[0, 0, 0], 1, [1, 1, 0], 1, 2], "expect": [[0, 0, 0, 0], [1, 1, 0]]}
// difftest-run: {"args": [[0, 0, 0], 1, [1, 1, 0], 0, 1], "expect": [[1, 1, 1, 1], [1, 1, 0]]}
// difftest-run: {"args": [[0, 1, 1], 1, [1, 0, 1], 0, 1], "expect": [[1, 1, 1, 1], [1, 1, 1]]}
// difftest-run: {"args": [[0, 1, 1], 1, [1, 1, 0], 1, 2], "expect": [[1, 1, 1, 1], [1, 1, 1]]}
// difftest-run: {"args": [[0, 0, 1], 0, [1, 1, 1], 1, 0], "expect": [[0, 0, 0, 0], [0, 0, 0]]}
// difftest-run: {"args": [[0, 0, 1], 0, [0, 0, 1], 0, 2], "expect": [[1, 1, 1, 1], [0, 0, 1]]}
// difftest-run: {"args": [[0, 1, 0], 0, [0, 0, 0], 0, 1], "expect": [[1, 1, 1, 1], [0, 1, 0]]}
// difftest-run: {"args": [[0, 0, 1], 1, [0, 0, 1], 1, 2], "expect": [[1, 1, 1, 1], [0, 0, 1]]}
func.func @main(%arg0: tensor<3xi1>, %arg1: i1, %arg2: tensor<3xi1>, %arg3: i1, %arg4: index) -> (vector<4xi1>, tensor<3xi1>) {
  %21 = scf.if %arg1 -> (tensor<3xi1>) {
    %0 = arith.extui %arg0 : tensor<3xi1> to tensor<3xi7>
    %1 = arith.extsi %arg2 : tensor<3xi1> to tensor<3xi7>
    %2 = arith.ori %0, %1 : tensor<3xi7>
    %3 = arith.trunci %2 : tensor<3xi7> to tensor<3xi1>
    scf.yield %3 : tensor<3xi1>
  } else {
    %20 = scf.if %arg3 -> (tensor<3xi1>) {
      %4 = arith.extui %arg0 : tensor<3xi1> to tensor<3xi7>
      %5 = arith.constant dense<0> : tensor<3xi7>
      %6 = arith.minsi %4, %5 : tensor<3xi7>
      %7 = arith.trunci %6 : tensor<3xi7> to tensor<3xi1>
      %8 = arith.constant dense<false> : tensor<3xi1>
      %9 = arith.minui %8, %7 : tensor<3xi1>
      scf.yield %9 : tensor<3xi1>
    } else {
      %10 = arith.extsi %arg0 : tensor<3xi1> to tensor<3xi7>
      %11 = arith.constant dense<true> : tensor<3xi1>
      %12 = arith.extsi %11 : tensor<3xi1> to tensor<3xi7>
      %13 = arith.constant dense<6> : tensor<3xi7>
      %14 = arith.andi %12, %13 : tensor<3xi7>
      %15 = arith.shrsi %10, %14 : tensor<3xi7>
      %16 = arith.trunci %15 : tensor<3xi7> to tensor<3xi1>
      %17 = arith.constant dense<false> : tensor<3xi1>
      %18 = arith.minui %arg0, %17 : tensor<3xi1>
      %19 = arith.shrsi %16, %18 : tensor<3xi1>
      scf.yield %19 : tensor<3xi1>
    }
    scf.yield %20 : tensor<3xi1>
  }
  %22 = tensor.extract_slice %21[%arg4] [1] [2] : tensor<3xi1> to tensor<1xi1>
  %23 = arith.constant dense<0> : vector<4xi32>
  %24 = arith.constant 0 : index
  %25 = arith.constant dense<true> : vector<4xi1>
  %26 = vector.constant_mask [4] : vector<4xi1>
  %27 = vector.gather %22[%24][%23], %26, %25 : tensor<1xi1>, vector<4xi32>, vector<4xi1>, vector<4xi1> into vector<4xi1>
  return %27, %21 : vector<4xi1>, tensor<3xi1>
}
