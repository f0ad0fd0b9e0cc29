import numpy as np
import pytest

from difftest.generate.inputs import generate_inputs, search_inputs
from difftest.ir.case import run_time_sizes
from difftest.ir.reader import read_program
from difftest.reference.evaluate import evaluate


def program_of(arguments, result, *ops):
    body = "\n".join(ops)
    return read_program(
        f"func.func @main({arguments}) -> {result} {{\n{body}\nreturn %r : {result}\n}}"
    )


def binary(op, type_, flags=""):
    return program_of(f"%a: {type_}, %b: {type_}", type_, f"%r = {op} %a, %b {flags} : {type_}")


def checked(program, least=32):
    groups = generate_inputs(program, seed=1)
    assert sum(group.sets for group in groups) >= least
    assert not any(evaluate(program, group).undefined for group in groups)
    return groups


def test_few_bits_give_every_defined_input():
    (group,) = checked(binary("arith.divsi", "i4"))
    expected = {(a, b) for a in range(16) for b in range(1, 16)} - {(8, 15)}
    assert sorted(zip(*(value.tolist() for value in group.values), strict=True)) == sorted(expected)


def test_sets_are_distinct_and_hold_boundaries_and_equal_operands():
    (group,) = checked(binary("arith.addi", "vector<5xi16>"))
    a, b = group.values
    assert len(np.unique(np.hstack([a, b]), axis=0)) == group.sets
    assert {0, 1, 0x7FFF, 0x8000, 0xFFFF} <= set(a.ravel().tolist())
    assert (a == 0xFFFF).all(axis=1).any()
    assert ((a == b).all(axis=1) & (a != a[:, :1]).any(axis=1)).any()


def test_inputs_come_close_to_the_programs_constants():
    program = program_of(
        "%a: vector<4xi32>",
        "vector<4xi1>",
        "%k = arith.constant dense<123456> : vector<4xi32>",
        "%r = arith.cmpi sle, %a, %k : vector<4xi32>",
    )
    (group,) = checked(program)
    assert {123456, 123457} <= set(group.values[0].ravel().tolist())


@pytest.mark.parametrize("op", ["arith.shli", "arith.shrsi", "arith.divui", "arith.remsi"])
@pytest.mark.parametrize("type_", ["vector<33xi2>", "vector<17xi8>", "tensor<3x5xi64>"])
def test_amounts_and_divisors_are_made_safe_not_filtered(op, type_):
    (group,), dropped, *_ = search_inputs(binary(op, type_), seed=1)
    assert group.sets >= 32
    assert dropped <= 8


@pytest.mark.parametrize("op", ["arith.addi", "arith.subi", "arith.muli", "arith.shli"])
@pytest.mark.parametrize("flags", ["nsw", "nuw", "nsw, nuw"])
def test_flags_hold_on_many_lanes(op, flags):
    checked(binary(op, "vector<17xi16>", f"overflow<{flags}>"))


def test_a_table_argument_is_smooth():
    program = program_of(
        "%a: tensor<64xi16>, %t: tensor<513xi16>",
        "tensor<64xi32>",
        "%r = tosa.table %a, %t : (tensor<64xi16>, tensor<513xi16>) -> tensor<64xi32>",
    )
    assert search_inputs(program, seed=1).dropped == 0


def test_positions_reach_both_ends():
    program = program_of(
        "%a: vector<5xi8>, %i: index", "i8", "%r = vector.extract %a[%i] : i8 from vector<5xi8>"
    )
    (group,) = checked(program)
    assert set(group.values[1].tolist()) == set(range(5))


def test_an_amount_behind_arithmetic_is_still_found():
    program = program_of(
        "%a: vector<8xi32>, %n: vector<8xi32>",
        "vector<8xi32>",
        "%w = arith.constant dense<32> : vector<8xi32>",
        "%m = arith.subi %w, %n : vector<8xi32>",
        "%r = arith.shli %a, %m : vector<8xi32>",
    )
    checked(program)


def test_run_time_sizes_vary_and_agree_where_they_must():
    program = binary("arith.xori", "tensor<?x?xi1>")
    sizes = [run_time_sizes(program, group) for group in checked(program)]
    assert len(set(sizes)) == 4
    assert all(size[:2] == size[2:] for size in sizes)
    assert any(size[0] != size[1] for size in sizes)
    assert any(size[0] > 8 and size[0] % 8 for size in sizes)


def test_sizes_that_must_be_multiples():
    program = program_of(
        "%a: tensor<?xi8>",
        "tensor<?x4xi8>",
        "%c0 = arith.constant 0 : index",
        "%c4 = arith.constant 4 : index",
        "%d = tensor.dim %a, %c0 : tensor<?xi8>",
        "%n = arith.divui %d, %c4 : index",
        "%r = tensor.expand_shape %a [[0, 1]] output_shape [%n, 4]"
        " : tensor<?xi8> into tensor<?x4xi8>",
    )
    assert len(checked(program)) == 4


def test_an_index_that_is_a_size_is_small_and_fixed_in_its_group():
    program = program_of(
        "%a: i16, %n: index", "tensor<?xi16>", "%r = tensor.splat %a[%n] : tensor<?xi16>"
    )
    for group in checked(program):
        (size,) = set(group.values[1].tolist())
        assert 1 <= size <= 64


def test_a_program_that_is_never_defined_has_no_inputs():
    program = program_of(
        "%a: i32", "i32", "%z = arith.constant 0 : i32", "%r = arith.divui %a, %z : i32"
    )
    assert generate_inputs(program, seed=1) == ()


def test_a_program_without_arguments_has_one_set():
    (group,) = generate_inputs(program_of("", "i8", "%r = arith.constant 3 : i8"), seed=1)
    assert (group.sets, group.values) == (1, ())
