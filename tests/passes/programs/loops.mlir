// Packed tensors and pairs of words change places on every turn.
func.func @swap(%a: tensor<5xi4>, %b: tensor<5xi4>, %n: i3, %p: i64) -> (tensor<5xi4>, tensor<5xi4>, i64, i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %turns = arith.index_castui %n : i3 to index
  %q = arith.constant 4294967295 : i64
  %r:4 = scf.for %i = %c0 to %turns step %c1 iter_args(%x = %a, %y = %b, %s = %p, %t = %q) -> (tensor<5xi4>, tensor<5xi4>, i64, i64) {
    %sum = arith.addi %x, %y : tensor<5xi4>
    %wide = arith.index_cast %i : index to i64
    %u = arith.addi %t, %wide : i64
    scf.yield %sum, %x, %u, %s : tensor<5xi4>, tensor<5xi4>, i64, i64
  }
  return %r#0, %r#1, %r#2, %r#3 : tensor<5xi4>, tensor<5xi4>, i64, i64
}

// -----

// Three vectors rotate, each in several of OpenCL's pieces, under a counter that starts below 0.
func.func @rotate(%a: vector<23xi2>, %b: vector<23xi2>, %from: i5, %to: i3) -> (vector<23xi2>, vector<23xi2>, i5) {
  %step = arith.constant 3 : i5
  %end = arith.extsi %to : i3 to i5
  %c = arith.xori %a, %b : vector<23xi2>
  %r:4 = scf.for %i = %from to %end step %step iter_args(%x = %a, %y = %b, %z = %c, %last = %step) -> (vector<23xi2>, vector<23xi2>, vector<23xi2>, i5) : i5 {
    %half = arith.shrui %i, %step : i5
    scf.yield %y, %z, %x, %half : vector<23xi2>, vector<23xi2>, vector<23xi2>, i5
  }
  return %r#0, %r#2, %r#3 : vector<23xi2>, vector<23xi2>, i5
}

// -----

// The loop's test guards a division, and its branch guards a lane number and an address.
func.func @guards(%a: i8, %b: i8, %v: vector<5xi8>, %t: tensor<70xi8>) -> (i8, i8) {
  %zero = arith.constant 0 : i8
  %five = arith.constant 5 : i8
  %r:3 = scf.while (%x = %a, %y = %b, %sum = %zero) : (i8, i8, i8) -> (i8, i8, i8) {
    %more = arith.cmpi ne, %y, %zero : i8
    scf.condition(%more) %y, %x, %sum : i8, i8, i8
  } do {
  ^bb0(%y: i8, %x: i8, %sum: i8):
    %rest = arith.remui %x, %y : i8
    %inside = arith.cmpi ult, %rest, %five : i8
    %next = scf.if %inside -> i8 {
      %at = arith.index_castui %rest : i8 to index
      %lane = vector.extract %v[%at] : i8 from vector<5xi8>
      %element = tensor.extract %t[%at] : tensor<70xi8>
      %both = arith.addi %lane, %element : i8
      %total = arith.addi %sum, %both : i8
      scf.yield %total : i8
    } else {
      scf.yield %sum : i8
    }
    scf.yield %y, %rest, %next : i8, i8, i8
  }
  return %r#1, %r#2 : i8, i8
}

// -----

// Equal ops in both branches and after them, and a carried condition with dirty high bits.
func.func @scopes(%a: i7, %b: i7) -> (i7, i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %sum = arith.addi %a, %b : i7
  %odd = arith.trunci %sum : i7 to i1
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %a, %flag = %odd) -> (i7, i1) {
    %picked = scf.if %flag -> i7 {
      %most = arith.maxsi %sum, %x : i7
      scf.yield %most : i7
    } else {
      %most = arith.maxsi %sum, %x : i7
      %more = arith.addi %most, %b : i7
      scf.yield %more : i7
    }
    %most = arith.maxsi %sum, %x : i7
    %next = arith.subi %picked, %most : i7
    %bit = arith.trunci %next : i7 to i1
    %mixed = arith.addi %next, %x : i7
    scf.yield %mixed, %bit : i7, i1
  }
  %least = arith.minsi %sum, %r#0 : i7
  return %least, %r#1 : i7, i1
}

// -----

// Each turn reads what the turn before wrote, in a tensor too long for a register.
func.func @prefix_sums(%a: tensor<67xi2>, %b: tensor<67xi2>) -> tensor<67xi2> {
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %start = arith.addi %a, %b : tensor<67xi2>
  %r = scf.for %i = %c1 to %c9 step %c1 iter_args(%t = %start) -> tensor<67xi2> {
    %before = arith.subi %i, %c1 : index
    %x = tensor.extract %t[%before] : tensor<67xi2>
    %y = tensor.extract %t[%i] : tensor<67xi2>
    %sum = arith.addi %x, %y : i2
    %next = tensor.insert %sum into %t[%i] : tensor<67xi2>
    scf.yield %next : tensor<67xi2>
  }
  %difference = arith.subi %r, %start : tensor<67xi2>
  return %difference : tensor<67xi2>
}

// -----

// Poison shares a byte with good elements until a later turn replaces it.
func.func @poison_replaced(%a: tensor<3xi4>, %amounts: tensor<3xi4>) -> tensor<3xi4> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %shifted = arith.shli %a, %amounts : tensor<3xi4>
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %shifted) -> tensor<3xi4> {
    %x = tensor.extract %a[%i] : tensor<3xi4>
    %next = tensor.insert %x into %t[%i] : tensor<3xi4>
    scf.yield %next : tensor<3xi4>
  }
  return %r : tensor<3xi4>
}

// -----

// A table, a bitcast, a reduction and a row at a run-time position, on values made in the loop.
func.func @through_memory(%rows: vector<3x4xi8>, %table: tensor<256xi8>, %x: tensor<4xi8>) -> (vector<3x4xi8>, tensor<4xi8>, i4) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i4
  %r:3 = scf.for %i = %c0 to %c3 step %c1 iter_args(%m = %rows, %t = %x, %sum = %zero) -> (vector<3x4xi8>, tensor<4xi8>, i4) {
    %doubled = arith.addi %m, %m : vector<3x4xi8>
    %row = vector.extract %doubled[%i] : vector<4xi8> from vector<3x4xi8>
    %nibbles = vector.bitcast %row : vector<4xi8> to vector<8xi4>
    %total = vector.reduction <add>, %nibbles, %sum : vector<8xi4> into i4
    %next = vector.insert %row, %m[%i] : vector<4xi8> into vector<3x4xi8>
    %looked_up = tosa.table %t, %table : (tensor<4xi8>, tensor<256xi8>) -> tensor<4xi8>
    scf.yield %next, %looked_up, %total : vector<3x4xi8>, tensor<4xi8>, i4
  }
  return %r#0, %r#1, %r#2 : vector<3x4xi8>, tensor<4xi8>, i4
}

// -----

// A branch decides a result's size. Where it is not taken, its own size may be negative.
func.func @branch_decides_size(%a: tensor<?xi4>, %b: tensor<?xi4>) -> (tensor<?xi4>, index) {
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  %n = tensor.dim %a, %c0 : tensor<?xi4>
  %long = arith.cmpi sgt, %n, %c6 : index
  %r = scf.if %long -> tensor<?xi4> {
    %size = arith.subi %n, %c6 : index
    %rest = tensor.extract_slice %a[6] [%size] [1] : tensor<?xi4> to tensor<?xi4>
    scf.yield %rest : tensor<?xi4>
  } else {
    scf.yield %b : tensor<?xi4>
  }
  %both = tensor.concat dim(0) %r, %b : (tensor<?xi4>, tensor<?xi4>) -> tensor<?xi4>
  %length = tensor.dim %r, %c0 : tensor<?xi4>
  return %both, %length : tensor<?xi4>, index
}

// -----

// A tensor grows with the counter, and only its size and its last element are used.
func.func @growing(%x: i8) -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %r = scf.for %i = %c0 to %c6 step %c1 iter_args(%sum = %x) -> i8 {
    %size = arith.addi %i, %c1 : index
    %all = tensor.splat %sum[%size] : tensor<?xi8>
    %squares = arith.muli %all, %all : tensor<?xi8>
    %last = tensor.extract %squares[%i] : tensor<?xi8>
    %length = tensor.dim %squares, %c0 : tensor<?xi8>
    %narrow = arith.index_cast %length : index to i8
    %next = arith.addi %last, %narrow : i8
    scf.yield %next : i8
  }
  return %r : i8
}
