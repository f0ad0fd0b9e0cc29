import pytest

from difftest.engine.verdict import Verdict
from difftest.ir.reader import read_program
from difftest.triage.cause import cause_of

WRONG = Verdict("mismatch", "wrong values")
POISON = Verdict("mismatch", "after narrow, arith.shli is undefined: it gives poison")


def ending_in(op, type_):
    return read_program(
        f"func.func @main(%a: {type_}, %b: {type_}) -> {type_} {{\n"
        f"  %0 = arith.xori %a, %b : {type_}\n  %1 = arith.{op} %0, %b : {type_}\n"
        f"  return %1 : {type_}\n}}"
    )


@pytest.mark.parametrize(
    ("program", "verdict", "cause"),
    [
        (ending_in("minsi", "i8"), WRONG, "a wrong value from a signed op at machine width"),
        (ending_in("shrsi", "i32"), WRONG, "a wrong value from a signed op at machine width"),
        (ending_in("divui", "i4"), WRONG, "a wrong value from an unsigned op at odd width"),
        (ending_in("cmpi slt,", "i1"), WRONG, "a wrong value from a signed op at i1 width"),
        (ending_in("addi", "i8"), WRONG, "a wrong value from arith.addi at machine width"),
        (ending_in("shrsi", "i8"), POISON, "poison from a shift at machine width"),
    ],
)
def test_the_cause_is_the_last_ops_group(program, verdict, cause):
    assert cause_of(program, verdict) == cause


@pytest.mark.parametrize(("lanes", "word"), [(3, "inside"), (4, "with")])
def test_a_copy_is_told_by_where_it_ends(lanes, word):
    type_ = f"vector<{lanes}xi4>"
    copy = read_program(f"func.func @main(%a: {type_}) -> {type_} {{ return %a : {type_} }}")
    assert cause_of(copy, WRONG) == f"a copy that ends {word} a byte"


def test_a_comparison_has_the_width_of_its_operands():
    program = read_program(
        "func.func @main(%a: i8) -> i1 {\n  %0 = arith.cmpi slt, %a, %a : i8\n  return %0 : i1\n}"
    )
    assert cause_of(program, WRONG) == "a wrong value from a signed op at machine width"
