"""Which values of a program decide run-time sizes.

The host allocates buffers before any kernel runs, so a size may come only from the dimensions of
tensors, from `index` arguments and constants, and from arithmetic on those.
"""

from typing import NamedTuple

from difftest.ir.ops import arith
from difftest.ir.program import Op, Program, Value, walk
from difftest.ir.types import DYNAMIC

SIZE_ARITHMETIC = {
    arith.ADDI: "+",
    arith.SUBI: "-",
    arith.MULI: "*",
    arith.DIVUI: "/",
    arith.REMUI: "%",
    arith.MINSI: "min",
    arith.MAXSI: "max",
}
"""The ops that may give a size, each with its operator in an `Expr`."""


class SizeSource(NamedTuple):
    """A dynamic dimension of an argument or, with no axis, an `index` argument used as a size."""

    argument: int
    axis: int | None


def size_operands(op: Op) -> tuple[Value, ...]:
    return op.kind.sizes(op) if op.kind.sizes else ()


def size_values(program: Program) -> set[Value]:
    """Every value from which a size is computed."""
    needed: set[Value] = set()
    for op in reversed(list(walk(program.ops))):
        needed.update(size_operands(op))
        if op.kind in SIZE_ARITHMETIC and op.result in needed:
            needed.update(op.operands)
    return needed


def size_sources(program: Program) -> tuple[SizeSource, ...]:
    needed = size_values(program)
    sources: list[SizeSource] = []
    for position, argument in enumerate(program.arguments):
        if argument in needed:
            sources.append(SizeSource(position, None))
        shape = argument.type.shape
        sources += [SizeSource(position, i) for i, size in enumerate(shape) if size == DYNAMIC]
    return tuple(sources)
