"""Fills a region with straight-line steps."""

from collections.abc import Sequence

from difftest.generate import operands, ratios, straight_line
from difftest.generate.builder import ProgramBuilder
from difftest.generate.type_picker import Rejected
from difftest.ir.ops import arith
from difftest.ir.program import Value
from difftest.ir.types import Element

_TRIES = 6
_MIXING = (arith.ADDI, arith.ADDI, arith.XORI, arith.SUBI)
"""No bit of either operand is lost in these."""


def _step(build: ProgramBuilder, subject: Value) -> Value:
    choose, groups = build.choose, straight_line.groups(build.types.subset.ops)

    def has_fitting(group: str) -> bool:
        return any(each.fits(subject.type) for each in groups.get(group, ()))

    group = choose.weighted_among(ratios.BODY_GROUPS, has_fitting)
    production = group and choose.weighted_among(groups[group], lambda p: p.fits(subject.type))
    if not production:
        raise Rejected
    made = production.results(build, subject)[0]
    if not build.same_sizes(made, subject) or made.type.element.kind == "float":
        raise Rejected
    return made


def compute(build: ProgramBuilder, values: Sequence[Value], element: Element) -> Value:
    """A value with the shape of the first of `values`, computed from it and perhaps the others.

    The steps never see values, so the whole op is taken back if they are often undefined.
    """
    build.pool += [value for value in values if value not in build.pool]
    made, build.unused = values[0], list(values[1:])
    for _ in range(build.choose.weighted(ratios.BODY_STEPS)):
        for _ in range(_TRIES):
            try:
                with build.attempt():
                    made = _step(build, made)
            except Rejected:
                continue
            build.pool.append(made)
            break
        build.unused = []
    return operands.convert(build, made, element)


def compute_here(build: ProgramBuilder, value: Value) -> Value:
    """The same at the value's own type, for a production that may be outside any region."""
    pool, unused = list(build.pool), build.unused
    try:
        return compute(build, [value], value.type.element)
    finally:
        build.pool[:] = pool + [v for v in build.pool[len(pool) :] if v in build.arguments]
        build.unused = unused


def mix(build: ProgramBuilder, carried: Value, other: Value) -> Value:
    """`carried` with `other` folded in, so that a turn that is lost or repeated shows."""
    kinds = list(filter(build.has, _MIXING))
    if not kinds:
        raise Rejected
    other = operands.convert(build, other, carried.type.element)
    if build.has(arith.MULI) and carried.type.bits > 2 and build.choose.chance(0.25):
        carried = build.muli(carried, build.choose.pick((3, 5, -1, 31)))  # The order shows too.
    return build.binary(build.choose.pick(kinds), carried, other)
