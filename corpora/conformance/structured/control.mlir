// Affine division rounds down or up whatever the sign, and a remainder is never negative.
// difftest-format: 1
// difftest-run: {"args": [-8, -1], "expect": [1, -2, 2]}
// difftest-run: {"args": [20, 70], "expect": [4, 7, 7]}
// difftest-run: {"args": [-7, 3], "expect": [2, -2, 3]}
// difftest-run: {"args": [-1152921504606846977, 1099511627776], "expect": [-164703072086692426, -384307168202282325, 137438953471]}
// difftest-run: {"args": [2305843009213693957, 1152921504606846976], "expect": [329406144173384851, 768614336404564653, 144115188075855871]}
func.func @main(%x: index, %n: index) -> (index, index, index) {
  %down = affine.apply affine_map<(d0)[s0] -> (d0 floordiv 7 + s0 mod 4)>(%x)[%n]
  %least = affine.min affine_map<(d0)[s0] -> (d0 ceildiv 3, s0 * 2)>(%x)[%n]
  %most = affine.max affine_map<(d0)[s0] -> (d0 mod 5, s0 floordiv 8 - 1)>(%x)[%n]
  return %down, %least, %most : index, index, index
}

// -----
// An affine loop between a maximum and a minimum calls a function, whose switch picks an op.
// difftest-format: 1
// difftest-run: {"args": [-9, 100, 50], "expect": [-6]}
// difftest-run: {"args": [-1, 7, -100], "expect": [-6]}
// difftest-run: {"args": [4, 4, 9], "expect": [9]}
// difftest-run: {"args": [-3, 1, 7], "expect": [30]}
func.func private @step(%i: index, %x: i8) -> i8 {
  %three = arith.constant 3 : i8
  %r = scf.index_switch %i -> i8
  case -1 {
    %y = arith.muli %x, %three : i8
    scf.yield %y : i8
  }
  case 3 {
    %y = arith.shrsi %x, %three : i8
    scf.yield %y : i8
  }
  default {
    %y = arith.addi %x, %three : i8
    scf.yield %y : i8
  }
  return %r : i8
}
func.func @main(%from: index, %to: index, %x: i8) -> i8 {
  %r = affine.for %i = max affine_map<()[s0] -> (s0, -3)>()[%from] to min affine_map<()[s0] -> (s0, 8)>()[%to] step 2
      iter_args(%kept = %x) -> i8 {
    %next = affine.if affine_set<(d0)[s0] : (d0 - s0 + 2 == 0, d0 >= 0)>(%i)[%to] -> i8 {
      affine.yield %kept : i8
    } else {
      %y = func.call @step(%i, %kept) : (index, i8) -> i8
      affine.yield %y : i8
    }
    affine.yield %next : i8
  }
  return %r : i8
}

// -----
// Each thread doubles its own pair of i4 elements in a row; the last column belongs to none.
// difftest-format: 1
// difftest-run: {"args": [[[1, 2, 3, 4, 5], [-1, -8, 7, -3, 6]]], "expect": [[[2, 4, 6, -8, 5], [-2, 0, -2, -6, 6]]]}
func.func @main(%a: tensor<2x5xi4>) -> tensor<2x5xi4> {
  %r = scf.forall (%i, %j) = (0, 0) to (2, 3) step (1, 2) shared_outs(%shared = %a) -> tensor<2x5xi4> {
    %tile = tensor.extract_slice %shared[%i, %j] [1, 2] [1, 1] : tensor<2x5xi4> to tensor<2xi4>
    %twice = arith.addi %tile, %tile : tensor<2xi4>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %twice into %shared[%i, %j] [1, 2] [1, 1] : tensor<2xi4> into tensor<2x5xi4>
    }
  }
  return %r : tensor<2x5xi4>
}
