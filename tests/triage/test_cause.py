import numpy as np
import pytest
from difftest.triage.cause import WRONGLY_EXTENDED, cause_of

from difftest.engine.verdict import Verdict
from difftest.ir.case import Case, Group
from difftest.ir.reader import read_program

WRONG = Verdict("mismatch", "wrong values")


def one_op(op, type_, *inputs, result=None):
    program = read_program(
        f"func.func @main(%a: {type_}, %b: {type_}) -> {result or type_} {{\n"
        f"  %0 = arith.{op} %a, %b : {type_}\n  return %0 : {result or type_}\n}}"
    )
    return Case(program, (group(*inputs),))


def group(*numbers):
    return Group(1, tuple(np.array([number], np.uint64) for number in numbers))


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        (one_op("minsi", "i8"), "a signed op at machine width"),
        (one_op("shrsi", "i32"), "a signed op at machine width"),
        (one_op("divui", "i4"), "an unsigned op at odd width"),
        (one_op("cmpi slt,", "i1"), "a signed op at i1 width"),
        (one_op("cmpi slt,", "i8", result="i1"), "a signed op at machine width"),
        (one_op("addi", "i8"), "arith.addi at machine width"),
    ],
)
def test_the_cause_is_the_last_ops_group(case, cause):
    assert cause_of(case, WRONG) == f"a wrong value from {cause}"


@pytest.mark.parametrize(("op", "cause"), [("shli", "a shift"), ("trunci", "arith.trunci")])
def test_poison_is_known_by_the_op_that_the_pass_made(op, cause):
    verdict = Verdict("mismatch", f"after narrow, arith.{op} is undefined: it gives poison")
    for case in (one_op("addi", "i8"), one_op("xori", "i1")):
        assert cause_of(case, verdict) == f"poison from {cause}"


@pytest.mark.parametrize(
    ("case", "observed", "explained"),
    [
        (one_op("shrui", "i8", 0x80, 1), 0xC0, True),
        (one_op("shrui", "i8", 0x80, 1), 0x20, False),
        (one_op("minsi", "i1", 1, 0), 0, True),
        (one_op("cmpi slt,", "i4", 8, 0, result="i1"), 0, True),
        (one_op("shrui", "i32", 2**31, 1), 3 * 2**30, False),
    ],
)
def test_a_value_that_the_wrong_extension_gives_is_put_down_to_it(case, observed, explained):
    verdict = Verdict("mismatch", "wrong values", (0, 0), group(observed))
    assert (cause_of(case, verdict) == WRONGLY_EXTENDED) == explained


@pytest.mark.parametrize(("lanes", "word"), [(3, "inside"), (4, "with")])
def test_a_copy_is_told_by_where_it_ends(lanes, word):
    type_ = f"vector<{lanes}xi4>"
    copy = read_program(f"func.func @main(%a: {type_}) -> {type_} {{ return %a : {type_} }}")
    assert cause_of(Case(copy, ()), WRONG) == f"a copy that ends {word} a byte"
