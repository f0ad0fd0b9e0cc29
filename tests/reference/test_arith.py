"""The arith and math ops against plain Python integers. None stands for an undefined result."""

from fractions import Fraction
from itertools import product
from math import ceil, floor, trunc

import numpy as np
import pytest

from difftest.ir.builder import Builder
from difftest.ir.case import Group
from difftest.ir.ops import LANGUAGE, arith
from difftest.ir.types import integer, scalar
from difftest.reference.evaluate import evaluate

pytestmark = pytest.mark.parametrize("width", [1, 2, 4, 31, 32, 33, 64])
POISON = "it gives poison, which reaches a result"


def signed(bits, width):
    return bits - 2**width if bits >= 2 ** (width - 1) else bits


def values(width):
    half = 2 ** (width - 1)
    edges = [0, 1, 2, 3, width - 1, width, half - 1, half, half + 1, 2 * half - 2, 2 * half - 1]
    return range(2**width) if width <= 4 else edges


def check(name, width, model, to=None, **named):
    kind = LANGUAGE[name]
    build = Builder([scalar(integer(width))] * kind.arity)
    results = build.multiple(kind, *build.arguments, to=to and scalar(integer(to)), **named)
    rows = list(product(values(width), repeat=kind.arity))
    group = Group(len(rows), tuple(np.array(rows, np.uint64).T))
    evaluation = evaluate(build.program(results), group)
    for at, row in enumerate(rows):
        expected = model(*row)
        assert (at in evaluation.undefined) == (expected is None), row
        if expected is not None:
            parts = zip(expected if len(results) > 1 else [expected], results, strict=True)
            wrapped = [part % 2**result.type.bits for part, result in parts]
            assert [int(value[at]) for value in evaluation.results.values] == wrapped, row
    return {undefined.cause for undefined in evaluation.undefined.values()}


def on_signed(model, width):
    return lambda *row: model(*(signed(bits, width) for bits in row))


def test_wrapping_and_bitwise_ops(width):
    check("arith.addi", width, lambda a, b: a + b)
    check("arith.subi", width, lambda a, b: a - b)
    check("arith.muli", width, lambda a, b: a * b)
    check("arith.andi", width, lambda a, b: a & b)
    check("arith.ori", width, lambda a, b: a | b)
    check("arith.xori", width, lambda a, b: a ^ b)


def test_ordering(width):
    for name, pick in (("min", min), ("max", max)):
        check(f"arith.{name}ui", width, pick)
        check(f"arith.{name}si", width, on_signed(pick, width))
    check("arith.cmpi", width, int.__eq__, predicate="eq")
    check("arith.cmpi", width, int.__ne__, predicate="ne")
    for order in ("lt", "le", "gt", "ge"):
        holds = getattr(int, f"__{order}__")
        check("arith.cmpi", width, holds, predicate=f"u{order}")
        check("arith.cmpi", width, on_signed(holds, width), predicate=f"s{order}")


def test_shifts_are_poison_from_the_width(width):
    assert check("arith.shli", width, lambda a, n: a << n if n < width else None) == {POISON}
    for name, read in (("arith.shrui", int), ("arith.shrsi", lambda a: signed(a, width))):
        check(name, width, lambda a, n, read=read: read(a) >> n if n < width else None)
        check(
            name,
            width,
            lambda a, n, read=read: read(a) >> n if n < width and a >> n << n == a else None,
            flags=("exact",),
        )


@pytest.mark.parametrize(
    ("stem", "result", "flags"),
    [
        ("div", lambda a, b: trunc(Fraction(a, b)), ()),
        ("div", lambda a, b: None if a % b else a // b, ("exact",)),
        ("rem", lambda a, b: a - b * trunc(Fraction(a, b)), ()),
        ("ceildiv", lambda a, b: ceil(Fraction(a, b)), ()),
        ("floordiv", lambda a, b: floor(Fraction(a, b)), ()),
    ],
)
def test_divisions(width, stem, result, flags):
    def model(a, b):
        overflows = stem != "rem" and (a, b) == (-(2 ** (width - 1)), -1)
        return None if b == 0 or overflows else result(a, b)

    causes = check(f"arith.{stem}si", width, on_signed(model, width), flags=flags)
    assert "it divides by zero" in causes
    assert ("the most negative value divided by -1 overflows" in causes) == (stem != "rem")
    if stem != "floordiv":
        check(f"arith.{stem}ui", width, model, flags=flags)


def test_overflow_flags(width):
    def nuw(number):
        return number if 0 <= number < 2**width else None

    def nsw(number):
        return number if -(2 ** (width - 1)) <= number < 2 ** (width - 1) else None

    for name, op in (("addi", int.__add__), ("subi", int.__sub__), ("muli", int.__mul__)):
        check(f"arith.{name}", width, lambda a, b, op=op: nuw(op(a, b)), flags=("nuw",))
        model = on_signed(lambda a, b, op=op: nsw(op(a, b)), width)
        check(f"arith.{name}", width, model, flags=("nsw",))
    for flag, shift in (
        ("nuw", lambda a, n: nuw(a << n) if n < width else None),
        ("nsw", lambda a, n: nsw(signed(a, width) << n) if n < width else None),
    ):
        check("arith.shli", width, shift, flags=(flag,))
    if width < 64:
        check("arith.trunci", 64, nuw, to=width, flags=("nuw",))
        check("arith.trunci", 64, on_signed(nsw, 64), to=width, flags=("nsw",))


def test_unary_ops(width):
    check("math.absi", width, on_signed(abs, width))
    check("math.ctpop", width, int.bit_count)
    check("math.ctlz", width, lambda a: width - a.bit_length())
    check("math.cttz", width, lambda a: (a & -a).bit_length() - 1 if a else width)


def test_casts(width):
    if width > 1:
        check("arith.trunci", width, int, to=1)
    if width < 64:
        check("arith.extui", width, int, to=64)
        check("arith.extsi", width, on_signed(int, width), to=64)


def test_extended_ops(width):
    check(arith.ADDUI_EXTENDED.name, width, lambda a, b: (a + b, a + b >> width))
    check(arith.MULUI_EXTENDED.name, width, lambda a, b: (a * b, a * b >> width))
    check(arith.MULSI_EXTENDED.name, width, on_signed(lambda a, b: (a * b, a * b >> width), width))


def test_index_casts(width, run):
    for name, extended in (("index_cast", -1), ("index_castui", signed(2**width - 1, 64))):
        assert run(f"%a: i{width}", f"%r = arith.{name} %a : i{width} to index", "index", -1) == (
            extended
        )
        assert run(
            "%a: index", f"%r = arith.{name} %a : index to i{width}", f"i{width}", 2**63
        ) == (-(2**63) if width == 64 else 0)
