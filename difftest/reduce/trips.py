"""How often a loop runs, where its text says so."""

from collections.abc import Iterator, Mapping

from difftest.ir.affine import AffineMap, Input
from difftest.ir.case import as_signed
from difftest.ir.ops.affine import applied_maps
from difftest.ir.program import Op, Value

Range = tuple[int | None, int | None, int | None]
"""A counter's lower bound, upper bound and step. None stands for one that is not a constant."""


def constant_ranges(op: Op, constants: Mapping[Value, tuple[int, ...]]) -> Iterator[Range]:
    def number(value: Value) -> int | None:
        return as_signed(constants[value][0], value.type.bits) if value in constants else None

    def bound(map_: AffineMap, operands: tuple[Value, ...]) -> int | None:
        only = None if map_.results[1:] else map_.results[0]
        if isinstance(only, Input):
            return number(operands[only.position])
        return only if isinstance(only, int) else None

    lower = op.attr("lower") if op.kind.loops else None
    if isinstance(lower, AffineMap):
        first, last = (bound(*applied) for applied in applied_maps(op))
        yield first, last, op.attr("step")
    elif lower:
        yield from zip(lower, op.attr("upper"), op.attr("step"), strict=True)
    elif op.kind.loops and op.kind.arity == 3:
        first, last, step = map(number, op.operands[:3])
        yield first, last, step


def is_empty(lower: int | None, upper: int | None) -> bool:
    return lower is not None and upper is not None and upper <= lower


def oddities(op: Op, constants: Mapping[Value, tuple[int, ...]]) -> int:
    """A reader takes a range that is empty, or a step that is not positive, for the cause."""
    return sum(
        is_empty(lower, upper) + (step is not None and step <= 0)
        for lower, upper, step in constant_ranges(op, constants)
    )
