"""Every arithmetic op at every width, on all pairs of boundary values."""

from itertools import product

import numpy as np
import pytest

from difftest.engine.cells import open_cells
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.ir.builder import Builder
from difftest.ir.case import Case, Group
from difftest.ir.ops import LANGUAGE, arith, vector
from difftest.ir.types import Type, integer
from difftest.reference.evaluate import keep_defined

ELEMENTWISE = [
    kind for kind in LANGUAGE.values() if kind.elementwise and (kind.same_type or kind.results == 2)
]
GROUPS = {
    "total": [kind for kind in ELEMENTWISE if not kind.roles],
    "shifts": [kind for kind in ELEMENTWISE if kind.shifts],
    "divisions": [kind for kind in ELEMENTWISE if kind.divides],
}
CELLS = open_cells(["interp"], ["packed", "packed-i32", "vector-packed", "promote-widths"])


def boundaries(bits):
    top = 2 ** (bits - 1)
    near = (0, 1, 3, -1, -2, top, top - 1, bits - 1, 31, 32, 33, 2**31, 2**32 - 1, 2**64 // 3)
    return sorted({value % 2**bits for value in near})


def case_of(bits, group):
    """The operands come from truncations and the results are extended, so high bits matter."""
    build = Builder([Type(integer(64))] * 2)
    a, b = (build.resize(argument, bits) for argument in build.arguments)
    results = [r for kind in GROUPS[group] for r in build.multiple(kind, *(a, b)[: kind.arity])]
    if group == "total":
        results += [build.cmpi(predicate, a, b) for predicate in arith.PREDICATES]
    extended = [build.resize(r, 64, signed=n % 2 != bits % 2) for n, r in enumerate(results)]
    pairs = np.array(list(product(boundaries(bits), repeat=2)), np.uint64)
    dirty = pairs | np.uint64((0xA5A5A5A5A5A5A5A5 << bits) % 2**64)
    return keep_defined(Case(build.program(extended), (Group(len(pairs), tuple(dirty.T)),)))


def kinds(case, cells):
    assert case.sets
    verdicts = Session().run(cells, [Trial(case)])
    return {cell.pipeline.name: v.kind for cell, (v,) in zip(cells, verdicts, strict=True)}


@pytest.mark.parametrize("bits", range(1, 65))
def test_every_op_is_right_and_only_wide_division_is_unsupported(bits):
    for group in GROUPS:
        wanted = {cell.pipeline.name: "ok" for cell in CELLS}
        if group == "divisions" and bits > 32:
            wanted["packed-i32"] = "unsupported"
        assert kinds(case_of(bits, group), CELLS) == wanted, group


@pytest.mark.parametrize("old", [1, 2, 3, 4, 7, 8, 12, 24, 33, 64])
def test_bitcasts_between_widths_that_do_not_divide(old):
    rng = np.random.default_rng(old)
    for new in (1, 2, 3, 5, 8, 17, 40, 64):
        lanes = int(np.lcm(old, new))
        build = Builder([Type(integer(old), "vector", (lanes // old,))])
        cast = Type(integer(new), "vector", (lanes // new,))
        program = build.program([build.op(vector.BITCAST, *build.arguments, to=cast)])
        inputs = Group(4, (rng.integers(2**old, size=(4, lanes // old), dtype=np.uint64),))
        assert set(kinds(Case(program, (inputs,)), CELLS[:3]).values()) == {"ok"}, new
