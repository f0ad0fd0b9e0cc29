"""The vector and tensor ops, and how poison moves through them."""

import pytest

V, M, T, D = "vector<4xi8>", "vector<2x3xi8>", "tensor<2x3xi8>", "tensor<?x2xi8>"
PARAMETERS = f"%v: {V}, %m: {M}, %t: {T}, %d: {D}, %s: i8, %i: index"
ROWS = [[1, 2, 3], [4, 5, 6]]
ARGUMENTS = ([10, 20, 30, -2], ROWS, ROWS, [[1, 2], [3, 4], [5, 6]], 9, 1)
PRELUDE = f"""%c0 = arith.constant 0 : index %c2 = arith.constant 2 : index
  %hole = vector.shuffle %v, %v [0, -1, 2, 3] : {V}, {V}
  %halves:2 = vector.deinterleave %v : {V} -> vector<2xi8>
  %empty = tensor.empty() : {T}
"""
HOLE = "vector.shuffle: it gives poison, which reaches a result"
STRIDED = "offsets = [1, 1], strides = [1"


@pytest.mark.parametrize(
    ("body", "returns", "expected"),
    [
        (f"%r = vector.bitcast %v : {V} to @", "vector<2xi16>", [0x140A, 0xFE1E - 2**16]),
        (f"%r = vector.bitcast %v : {V} to @", "vector<8xi4>", [-6, 0, 4, 1, -2, 1, -2, -1]),
        (f"%r = vector.bitcast %m : {M} to @", "vector<2x1xi24>", [[0x030201], [0x060504]]),
        ("%r = vector.broadcast %halves#1 : vector<2xi8> to @", "vector<2x2xi8>", [[20, -2]] * 2),
        (f"%r = vector.shape_cast %m : {M} to @", "vector<3x2xi8>", [[1, 2], [3, 4], [5, 6]]),
        (
            f"%r = vector.transpose %m, [1, 0] : {M} to @",
            "vector<3x2xi8>",
            [[1, 4], [2, 5], [3, 6]],
        ),
        (f"%r = vector.extract %m[%i] : @ from {M}", "vector<3xi8>", [4, 5, 6]),
        ("%r = vector.insert %s, %m[0, %i] : i8 into @", M, [[1, 9, 3], [4, 5, 6]]),
        ("%r = vector.shuffle %m, %m [3, 0] : @, @", M, [[4, 5, 6], [1, 2, 3]]),
        ("%r = vector.interleave %halves#1, %halves#0 : vector<2xi8> -> @", V, [20, 10, -2, 30]),
        (
            f"%r = vector.extract_strided_slice %m {{{STRIDED}, 1], sizes = [1, 2]}} : {M} to @",
            "vector<1x2xi8>",
            [[5, 6]],
        ),
        (
            f"%r = vector.insert_strided_slice %halves#0, %m {{{STRIDED}]}} : vector<2xi8> into @",
            M,
            [[1, 2, 3], [4, 10, 30]],
        ),
        (f"%r = vector.reduction <add>, %v, %s : {V} into @", "i8", 67),
        (f"%r = vector.reduction <mul>, %v : {V} into @", "i8", -12000 % 256),
        (f"%r = vector.reduction <minsi>, %v : {V} into @", "i8", -2),
        (f"%r = vector.reduction <minui>, %v : {V} into @", "i8", 10),
        (f"%r = vector.transfer_read %t[%c0, %c0], %s : {T}, @", M, ROWS),
        (f"%r = vector.transfer_write %m, %empty[%c0, %c0] : {M}, @", T, ROWS),
        (f"%r = tensor.dim %d, %c0 : {D}", "index", 3),
        (f"%r = tensor.extract %t[%i, %c2] : {T}", "i8", 6),
        ("%r = tensor.splat %s[%i] : @", D, [[9, 9]]),
        (f"%r = tensor.collapse_shape %d [[0, 1]] : {D} into @", "tensor<?xi8>", [*range(1, 7)]),
        (f"%r = tensor.extract_slice %t[%i, 0] [1, 2] [1, 2] : {T} to @", "tensor<2xi8>", [4, 6]),
        (
            "%r = tensor.concat dim(1) %t, %t : (" + f"{T}, {T}) -> @",
            "tensor<2x6xi8>",
            [row * 2 for row in ROWS],
        ),
        (
            "%p = tensor.splat %s : tensor<2xi8> "
            "%r = tensor.insert_slice %p into %t[0, %i] [2, 1] [1, 1] : tensor<2xi8> into @",
            T,
            [[1, 9, 3], [4, 9, 6]],
        ),
        # Poison is an error only where it is used.
        (f"%r = vector.extract %hole[2] : @ from {V}", "i8", 30),
        ("%r = vector.insert %s, %hole[1] : i8 into @", V, [10, 9, 30, -2]),
        (
            "%c = arith.constant dense<[1, 0, 1, 1]> : vector<4xi1> "
            "%r = arith.select %c, %hole, %v : vector<4xi1>, @",
            V,
            [10, 20, 30, -2],
        ),
        (
            f"%w = vector.bitcast %hole : {V} to vector<2xi16> "
            "%r = vector.extract %w[1] : @ from vector<2xi16>",
            "i16",
            0xFE1E - 2**16,
        ),
        (f"%r = vector.bitcast %hole : {V} to @", "vector<1xi32>", HOLE),
        ("%z = arith.constant dense<0> : @ %r = arith.andi %hole, %z : @", V, HOLE),
        (f"%r = vector.reduction <or>, %hole : {V} into @", "i8", HOLE),
        (
            "%c = arith.cmpi eq, %hole, %v : @ %r = arith.select %c, %v, %v : vector<4xi1>, @",
            V,
            HOLE,
        ),
        (
            "%r = arith.addi %empty, %t : @",
            T,
            "tensor.empty: it gives an unspecified element, which reaches a result",
        ),
        (
            f"%unused = arith.divui %v, %hole : {V} %r = math.absi %s : @",
            "i8",
            "arith.divui: the divisor is poison",
        ),
        (
            f"%r = vector.extract %m[%c2] : @ from {M}",
            "vector<3xi8>",
            "vector.extract: a position is out of bounds",
        ),
        (
            "%p = tensor.splat %s[%i] : @ %r = arith.addi %d, %p : @",
            D,
            "arith.addi: the operands' run-time sizes differ",
        ),
        (
            f"%r = tensor.extract_slice %d[2, 0] [2, 2] [1, 1] : {D} to @",
            "tensor<2x2xi8>",
            "tensor.extract_slice: the slice is out of bounds",
        ),
        (
            f"%r = tensor.expand_shape %d [[0, 1], [2]] output_shape [%i, 3, 2] : {D} into @",
            "tensor<?x3x2xi8>",
            [[[1, 2], [3, 4], [5, 6]]],
        ),
        (
            f"%r = tensor.expand_shape %d [[0, 1], [2]] output_shape [%i, 2, 2] : {D} into @",
            "tensor<?x2x2xi8>",
            "tensor.expand_shape: the sizes [1, 2, 2] do not expand [3, 2]",
        ),
    ],
)
def test_meaning(run, body, returns, expected):
    """`@` stands for the returned type."""
    assert run(PARAMETERS, PRELUDE + body.replace("@", returns), returns, *ARGUMENTS) == expected
