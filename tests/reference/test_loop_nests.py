"""What makes a loop nest or a transfer undefined."""

import numpy as np
import pytest

from difftest import Group, read_program
from difftest.ir.case import as_signed
from difftest.reference.evaluate import evaluate

ORDER = "its result depends on the order of its reduction"
POISON = "it gives poison, which reaches a result"


def run(text, *arguments):
    """The first result on one input set, or why that is undefined."""
    program = read_program(text)
    masks = (np.uint64(2**value.type.bits - 1) for value in program.arguments)
    values = [np.array([a]).astype(np.uint64) & m for a, m in zip(arguments, masks, strict=True)]
    evaluation = evaluate(program, Group(1, tuple(values)))
    if evaluation.undefined:
        return evaluation.undefined[0].cause
    return [as_signed(bits, 8) for bits in evaluation.results.values[0].ravel().tolist()]


def nest(body, into="(0)", iterator="reduction", source="(i)"):
    return f"""func.func @main(%a: tensor<?xi8>, %start: tensor<?xi8>) -> tensor<?xi8> {{
      %r = linalg.generic {{iterator_types = ["{iterator}"], indexing_maps = [
          affine_map<(i) -> (i)>, affine_map<(i) -> {source}>, affine_map<(i) -> {into}>]}}
          ins(%a, %a : tensor<?xi8>, tensor<?xi8>) outs(%start : tensor<?xi8>) {{
      ^bb0(%unread: i8, %x: i8, %total: i8):
        %new = {body} : i8
        linalg.yield %new : i8
      }} -> tensor<?xi8>
      return %r : tensor<?xi8>
    }}"""


@pytest.mark.parametrize(
    ("body", "elements", "expected"),
    [
        ("arith.subi %total, %x", [1, 2, 3, 4, 5, 6], [-11]),
        ("arith.subi %x, %total", [1, 2, 3], ORDER),
        ("arith.subi %x, %total", [1, 2, 3, 4, 5, 6], ORDER),
        ("arith.subi %x, %total", [7, 7, 7], [-3]),
        ("arith.ori %x, %x", [1, 2, 1], ORDER),
        ("arith.maxsi %total, %x", [-128, 11, -1], [11]),
        ("arith.maxui %x, %total", [-128, 11, -1], [-1]),
        ("arith.addi %total, %x overflow<nsw>", [100, -100, 17], [27]),
        # In the written order no sum overflows, but 10 + 100 + 18 would.
        ("arith.addi %total, %x overflow<nsw>", [100, -100, 18], POISON),
        ("arith.divui %total, %x", [1, 0], "it divides by zero"),
    ],
)
def test_a_reduction_is_defined_if_every_order_gives_one_result(body, elements, expected):
    assert run(nest(body), elements, [10]) == expected


def test_parallel_points_may_not_share_an_element():
    text = nest("arith.addi %total, %x", "(i floordiv 2)", "parallel")
    assert run(text, [5], [1]) == [6]
    assert run(text, [5, 6], [1]) == "two points of its parallel loops write one element"


def test_an_element_that_no_point_writes_is_kept_only_if_the_body_reads_its_outs():
    assert run(nest("arith.addi %total, %x", "(i * 2)"), [1, 2], [4, 5, 6]) == [5, 5, 8]
    assert run(nest("arith.addi %x, %x", "(i * 2)"), [1, 2], [4, 5, 6]) == POISON


def test_every_point_must_be_in_bounds():
    text = nest("arith.addi %total, %x", source="((i * 3) mod 4)")
    assert run(text, [1, 2, 3, 4], [0]) == [10]
    assert "reaches outside its operand" in run(text, [1, 2, 3], [0])
    assert "sizes differ" in run(nest("arith.addi %total, %x", "(i)"), [1, 2], [0])


@pytest.mark.parametrize(
    ("in_bounds", "at", "expected"),
    [
        ("true", 1, [2, 3]),
        ("true", 2, "a position is out of bounds"),
        ("false", 2, [3, 9]),
        ("false", 7, [9, 9]),
        ("false", -1, "a position is negative or huge"),
    ],
)
def test_a_read_is_padded_unless_it_promises_to_be_in_bounds(in_bounds, at, expected):
    text = f"""func.func @main(%a: tensor<3xi8>, %at: index, %padding: i8) -> vector<2xi8> {{
      %r = vector.transfer_read %a[%at], %padding {{in_bounds = [{in_bounds}]}}
          : tensor<3xi8>, vector<2xi8>
      return %r : vector<2xi8>
    }}"""
    assert run(text, [1, 2, 3], at, 9) == expected
