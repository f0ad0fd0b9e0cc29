// Lanes that are off take the padding or the fallback, may lie outside, and count for nothing.
// difftest-format: 1
// difftest-run: {"args": [[10, 20, 30, 40, 50], 3, 2, [-2, 2, 100, -100], [5, 3, -9, 1]], "expect": [[40, 50, -7, -7], 3, [10, 50, -9, 40, 50], [[1, 1, 0], [1, 1, 0]]]}
// difftest-run: {"args": [[10, 20, 30, 40, 50], 1, 9, [1, 1, 0, -1], [5, 3, -9, 1]], "expect": [[20, 30, 40, 50], -9, [40, 40, 30, 40, 50], [[1, 1, 1], [0, 0, 0]]]}
// difftest-run: {"args": [[10, 20, 30, 40, 50], 0, -1, [9, 9, 9, 9], [5, 3, -9, 1]], "expect": [[-7, -7, -7, -7], 127, [5, 3, -9, 40, 50], [[0, 0, 0], [0, 0, 0]]]}
func.func @main(%a: tensor<5xi8>, %start: index, %n: index, %offsets: vector<4xi8>, %fallback: vector<4xi8>)
    -> (vector<4xi8>, i8, tensor<5xi8>, vector<2x3xi1>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %padding = arith.constant -7 : i8
  %mask = vector.create_mask %n : vector<4xi1>
  %read = vector.mask %mask { vector.transfer_read %a[%start], %padding {in_bounds = [true]} : tensor<5xi8>, vector<4xi8> }
      : vector<4xi1> -> vector<4xi8>
  %least = vector.mask %mask { vector.reduction <minsi>, %fallback : vector<4xi8> into i8 } : vector<4xi1> -> i8
  %picked = vector.gather %a[%c2] [%offsets], %mask, %fallback
      : tensor<5xi8>, vector<4xi8>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  %three = vector.constant_mask [3] : vector<4xi1>
  %written = vector.mask %three { vector.transfer_write %picked, %a[%c0] : vector<4xi8>, tensor<5xi8> }
      : vector<4xi1> -> tensor<5xi8>
  %corner = vector.create_mask %start, %n : vector<2x3xi1>
  return %read, %least, %written, %corner : vector<4xi8>, i8, tensor<5xi8>, vector<2x3xi1>
}

// -----
// A masked matrix-vector product and a masked outer product leave the start where a lane is off.
// difftest-format: 1
// difftest-run: {"args": [[[1, 2, 3], [-4, 5, -6]], [7, -8, 9], [100, -200], 1, 2], "expect": [[91, -200], [[701, -798, 3], [-4, 5, -6]]]}
// difftest-run: {"args": [[[1, 2, 3], [-4, 5, -6]], [7, -8, 9], [100, -200], 2, 3], "expect": [[118, -322], [[701, -798, 903], [-1404, 1605, -1806]]]}
func.func @main(%a: vector<2x3xi16>, %x: vector<3xi16>, %start: vector<2xi16>, %rows: index, %columns: index)
    -> (vector<2xi16>, vector<2x3xi16>) {
  %mask = vector.create_mask %rows, %columns : vector<2x3xi1>
  %sums = vector.mask %mask {
    vector.contract {indexing_maps = [affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>],
        iterator_types = ["parallel", "reduction"]} %a, %x, %start : vector<2x3xi16>, vector<3xi16> into vector<2xi16>
  } : vector<2x3xi1> -> vector<2xi16>
  %outer = vector.mask %mask { vector.outerproduct %start, %x, %a : vector<2xi16>, vector<3xi16> }
      : vector<2x3xi1> -> vector<2x3xi16>
  return %sums, %outer : vector<2xi16>, vector<2x3xi16>
}
