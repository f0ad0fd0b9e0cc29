"""Position maps, which say where each element of a moving op's result comes from.

A map computes with sizes, so one rule gives the numbers of a shuffle's mask and the addresses of a
kernel. The passes lower by these maps, so the reference must not use them.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from difftest.ir.expr import Size, combine
from difftest.ir.program import Op, Value
from difftest.ir.types import DYNAMIC

Shape = Sequence[Size]


class Piece(NamedTuple):
    """If `condition` holds, the element is the one that this operand has `at`. The first wins."""

    condition: Size
    operand: int
    at: Size


class Context(NamedTuple):
    """What a map may ask about values that are known only at run time."""

    shape: Callable[[Value], Shape]
    size: Callable[[Value], Size]
    """The value of an operand that is a size."""
    position: Callable[[Value], Size]
    """The value of an operand that is an offset."""
    look_up: Callable[[Sequence[int], Size], Size]


PositionMap = Callable[[Op, int, Size, Context], list[Piece]]
"""Given which result, and an element's row-major index in it, the element's possible sources."""


def coordinates(index: Size, shape: Shape) -> list[Size]:
    reversed_coordinates = []
    for size in reversed(shape[1:]):
        reversed_coordinates.append(index % size)
        index = index // size
    return [index, *reversed(reversed_coordinates)] if shape else []


def flatten(at: Sequence[Size], shape: Shape) -> Size:
    index: Size = 0
    for coordinate, size in zip(at, shape, strict=True):
        index = index * size + coordinate
    return index


def fill(static: Sequence[int], dynamic: Sequence[Value], read: Callable[[Value], Size]) -> Shape:
    given = iter(dynamic)
    return [read(next(given)) if entry == DYNAMIC else entry for entry in static]


def by_coordinates(source: Callable[[Op, list[Size], Shape], Sequence[Size]]) -> PositionMap:
    """The map of an op that takes every element from its first operand.

    `source` is given an element's coordinates in the result and the operand's shape, and returns
    the element's coordinates in the operand.
    """

    def pieces(op: Op, result: int, index: Size, context: Context) -> list[Piece]:
        shape = context.shape(op.operands[0])
        at = coordinates(index, context.shape(op.results[result]))
        return [Piece(1, 0, flatten(source(op, at, shape), shape))]

    return pieces


@by_coordinates
def broadcast(_: Op, at: list[Size], shape: Shape) -> list[Size]:
    trailing = zip(at[len(at) - len(shape) :], shape, strict=True)
    return [0 if size == 1 else here for here, size in trailing]


def window(op: Op, context: Context) -> tuple[Shape, Shape, Shape]:
    """The offsets, sizes and strides of an extract or an insert, for each axis of the whole."""
    whole, *dynamic = op.operands[op.kind.main_operand :]
    shape = context.shape(whole)
    static = op.attr("offsets") or op.attr("position") or [DYNAMIC] * len(dynamic)
    offsets = fill(static, dynamic, context.position)
    if op.attr("offsets") and not op.attr("sizes"):
        # The part's own shape gives the sizes.
        sizes: Shape = [1] * (len(shape) - op.operands[0].type.rank) + [*op.operands[0].type.shape]
    else:
        static_sizes = op.attr("sizes") or [1] * len(offsets)
        sizes = fill(static_sizes, dynamic[static.count(DYNAMIC) :], context.size)
    rest, strides = shape[len(offsets) :], op.attr("strides") or ()
    missing = [1] * (len(shape) - len(strides))
    return [*offsets, *[0] * len(rest)], [*sizes, *rest], [*strides, *missing]


def extract(op: Op, _: int, index: Size, context: Context) -> list[Piece]:
    offsets, sizes, strides = window(op, context)
    axes = zip(coordinates(index, sizes), offsets, strides, strict=True)
    at = [coordinate * stride + offset for coordinate, offset, stride in axes]
    return [Piece(1, 0, flatten(at, context.shape(op.operands[0])))]


def insert(op: Op, _: int, index: Size, context: Context) -> list[Piece]:
    offsets, sizes, strides = window(op, context)
    shape = context.shape(op.operands[1])
    inside: Size = 1
    at = []
    for axis, coordinate in enumerate(coordinates(index, shape)):
        # A coordinate before the slice wraps round, so one unsigned test covers both ends.
        distance, stride = coordinate - offsets[axis], strides[axis]
        if (offsets[axis], sizes[axis], stride) != (0, shape[axis], 1):
            inside = combine("and", inside, combine("<", distance, sizes[axis] * stride))
            inside = combine("and", inside, combine("<", distance % stride, 1))
        at.append(distance // stride)
    return [Piece(inside, 0, flatten(at, sizes)), Piece(1, 1, index)]


def joined(attribute: str) -> PositionMap:
    """The map of an op that lays its operands end to end, along the axis in this attribute."""

    def pieces(op: Op, _: int, index: Size, context: Context) -> list[Piece]:
        axis, at = op.attr(attribute), coordinates(index, context.shape(op.result))
        parts = []
        for number, part in enumerate(op.operands):
            shape = context.shape(part)
            parts.append(Piece(combine("<", at[axis], shape[axis]), number, flatten(at, shape)))
            at[axis] = at[axis] - shape[axis]
        return parts

    return pieces


def _unknown(value: Value) -> Size:
    raise ValueError(f"a value of {value.type} is known only at run time")


def _entry(table: Sequence[int], index: Size) -> Size:
    assert isinstance(index, int)
    return table[index]


_STATIC = Context(lambda value: value.type.shape, _unknown, _unknown, _entry)


def _window_places(op: Op, context: Context) -> list[int]:
    """Where in the whole each element of the part lies. It is far quicker than asking for each."""
    places: list[Any] = [0]
    axes = zip(*window(op, context), op.operands[op.kind.main_operand].type.shape, strict=True)
    for offset, size, stride, extent in axes:
        assert isinstance(size, int)
        places = [at * extent + offset + n * stride for at in places for n in range(size)]
    assert isinstance(places[0], int), "every position is a constant"
    return places


def static_sources(op: Op, result: int, context: Context = _STATIC) -> list[tuple[int, int]]:
    """For each element of a result, its operand and its index there. No position may vary."""
    assert op.kind.moves
    count = op.results[result].type.count
    if op.kind.moves is extract:
        return [(0, at) for at in _window_places(op, context)]
    if op.kind.moves is insert:
        inserted = {at: (0, index) for index, at in enumerate(_window_places(op, context))}
        return [inserted.get(at) or (1, at) for at in range(count)]
    sources = []
    for index in range(count):
        _, operand, at = next(p for p in op.kind.moves(op, result, index, context) if p.condition)
        assert isinstance(at, int), "every position is a constant"
        sources.append((operand, at))
    return sources
