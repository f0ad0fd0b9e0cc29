"""Which values of a program decide run-time sizes.

The host allocates buffers before any kernel runs. It can compute a size from the dimensions of
tensors, from `index` arguments and constants, and by arithmetic on those. Any other size is *late*,
as one that depends on a loop's counter is. Only a structured program may have one.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from difftest.ir.ops import arith, func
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
    """A dynamic dimension of an argument or, with no axis, an `index` argument used as a size.

    In a module, the results count as further arguments, since the host allocates them too.
    """

    argument: int
    axis: int | None


def size_operands(op: Op) -> tuple[Value, ...]:
    return op.kind.sizes(op) if op.kind.sizes else ()


def size_values(program: Program) -> set[Value]:
    """Every value from which a size is computed."""
    needed: set[Value] = set()
    _add_sizes(needed, program.ops)
    return needed


def _add_sizes(needed: set[Value], ops: tuple[Op, ...]) -> None:
    for op in reversed(ops):
        kind = op.kind
        needed.update(size_operands(op))
        if needed and computes_size(op) and op.result in needed:
            needed.update(op.operands)
        for region in op.regions if kind.regions else ():
            if kind is func.CALL:
                _follow(needed, region.results, op.results)
            _add_sizes(needed, region.ops)
            if kind is func.CALL:
                _follow(needed, op.operands, region.arguments)


def _follow(needed: set[Value], sources: Iterable[Value], copies: Iterable[Value]) -> None:
    needed.update(old for old, new in zip(sources, copies, strict=True) if new in needed)


def computes_size(op: Op) -> bool:
    """Whether a size that it gives is known once its operands are."""
    return op.kind in SIZE_ARITHMETIC or op.kind.computes_index


def ops_with_late_sizes(program: Program) -> Iterator[Op]:
    on_host = set(program.arguments)
    for op in walk(program.ops):
        if op.kind.sizes and not on_host.issuperset(op.kind.sizes(op)):
            yield op
        if (
            op.kind.reads_size
            or (op.kind.constant and (op.attr("value")[0] + 2**31) % 2**64 < 2**32)
            or (op.kind in SIZE_ARITHMETIC and on_host.issuperset(op.operands))
        ):
            on_host.add(op.result)


def size_sources(program: Program) -> tuple[SizeSource, ...]:
    needed = size_values(program)
    sources: list[SizeSource] = []
    for position, argument in enumerate(program.arguments):
        if argument in needed:
            sources.append(SizeSource(position, None))
        if not argument.type.is_static:
            axes = enumerate(argument.type.shape)
            sources += [SizeSource(position, axis) for axis, size in axes if size == DYNAMIC]
    return tuple(sources)
