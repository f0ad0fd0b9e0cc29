import pytest

from difftest.errors import InputError
from difftest.ir.builder import Builder
from difftest.ir.ops import arith, kernel
from difftest.ir.program import Op, Program, Value
from difftest.ir.reader import read_program
from difftest.ir.types import I8, I32, scalar
from difftest.ir.verify import VerifyError, verify_program

BYTE = scalar(I8)
X, Y = Value(0, BYTE), Value(1, BYTE)
HEAD = """!t = tensor<2x3xi8> !w = tensor<2xi32> !v = vector<4xi8> !p = tensor<1xi8>
func.func @main(%s: i8, %v: !v, %t: !t, %w: !w, %p: !p, %i: index, %f: f32) -> i8 {
  %c2 = arith.constant 2 : index
  %one = arith.constant dense<1> : !p
  %data = arith.index_cast %s : i8 to index
"""


@pytest.mark.parametrize(
    ("op", "cause"),
    [
        ("arith.addi %f, %f : f32", "expected integers, not f32"),
        ("arith.extsi %s : i8 to i8", "it must widen an integer"),
        ("arith.extsi %v : !v to vector<2xi16>", "a cast must keep the shape"),
        ("arith.bitcast %i : index to i64", "it needs integers or floats of one width"),
        ("arith.select %v, %v, %v : !v, !v", "vector<4xi8> is no condition"),
        ("vector.broadcast %v : !v to vector<4x2xi8>", "does not stretch"),
        ("vector.extract %v[4] : i8 from !v", "position 4 is outside a size of 4"),
        ("vector.extract %v[%s] : i8 from !v", "expected an index, not i8"),
        ("vector.shuffle %v, %v [8] : !v, !v", "the mask must stay below 8"),
        ("vector.transpose %v, [1] : !v to !v", "no permutation"),
        ("vector.shape_cast %v : !v to vector<5xi8>", "differ in their element count"),
        ("vector.reduction <maximumf>, %v : !v into i8", "there is no integer reduction"),
        ("vector.transfer_read %t[%c2], %s : !t, vector<2x3xi8>", "it needs 2 indices"),
        ("vector.transfer_read %t[%c2, %c2], %s : !t, vector<1x2x3xi8>", "needs a permutation_map"),
        ("tensor.dim %t, %c2 : !t", "there is no dimension 2"),
        ("tensor.dim %t, %i : !t", "its parameters must be constants"),
        ("tensor.empty(%data) : tensor<?xi8>", "a size must come from tensor.dim"),
        ("tensor.extract_slice %t[0, 1] [2, 2] [1, 2] : !t to tensor<2x2xi8>", "position 3 is"),
        ("tensor.collapse_shape %t [[1, 0]] : !t into tensor<6xi8>", "the axes of"),
        ("tensor.concat dim(0) %t, %t : (!t, !t) -> !t", "the sizes of dimension 0 do not fit"),
        ("tosa.add %t, %p : (!t, !p) -> !t", "the operands' ranks differ"),
        ("tosa.mul %t, %t, %one : (!t, !t, !p) -> tensor<2x3xi32>", "the shift is too large"),
        ("tosa.mul %w, %w, %p : (!w, !w, !p) -> !w", "its parameters must be constants"),
        ("tosa.clamp %t {min_val = 2 : i8, max_val = 1 : i8} : (!t) -> !t", "must be ordered"),
        ("tosa.table %t, %p : (!t, !p) -> !t", "an i8 table needs 256 entries, not 1"),
    ],
)
def test_an_op_that_breaks_its_signature(op, cause):
    with pytest.raises(InputError) as caught:
        read_program(f"{HEAD}  %r = {op}\n  return %s : i8\n}}")
    assert (caught.value.line, caught.value.column) == (6, 8)
    assert caught.value.cause.startswith(op.replace("(", " ").split()[0] + ": ")
    assert cause in caught.value.cause


@pytest.mark.parametrize(
    ("ops", "results", "index", "cause"),
    [
        ([], [], None, "the function returns nothing"),
        ([], [Y], None, "a returned value is not defined"),
        ([Op(arith.ABSI, (Y,), (Y,))], [X], 0, "value 1 of i8 is not defined"),
        ([Op(arith.ABSI, (X,), (Value(2, BYTE),))], [X], 0, "numbered out of order"),
        ([Op(arith.ABSI, (X,), (Value(1, scalar(I32)),))], [X], 0, r"gives \[i8\], not \[i32\]"),
        ([Op(arith.ABSI, (X,), (Y,), (("dim", 0),))], [X], 0, "the attribute dim is unexpected"),
        ([Op(arith.CONSTANT, (), (Y,), (("value", (256,)),))], [X], 0, "a value is no i8"),
        ([Op(kernel.FREEZE, (X,), (Y,))], [X], 0, "a program may not hold it"),
    ],
)
def test_a_malformed_program(ops, results, index, cause):
    with pytest.raises(VerifyError, match=cause) as caught:
        verify_program(Program((X,), tuple(ops), tuple(results)))
    assert caught.value.index == index


def test_the_op_at_fault_is_named_by_its_index():
    build = Builder([BYTE])
    total = build.addi(build.arguments[0], 1)
    verify_program(build.program([total]))
    wrong = build.append(arith.TRUNCI, (total,), [scalar(I32)])
    with pytest.raises(VerifyError, match="it must narrow") as caught:
        verify_program(build.program(wrong))
    assert caught.value.index == 2
