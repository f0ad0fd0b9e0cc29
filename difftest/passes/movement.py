"""Where each element of a moving op comes from.

The rules work on sizes, so they give numbers for a shuffle's mask and addresses for a kernel.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from difftest.ir.expr import Size, combine, product
from difftest.ir.ops import tensor, vector
from difftest.ir.program import Op, Value
from difftest.ir.types import DYNAMIC

Shape = Sequence[Size]

EXTRACTS = (vector.EXTRACT, vector.EXTRACT_STRIDED_SLICE, tensor.EXTRACT, tensor.EXTRACT_SLICE)
INSERTS = (vector.INSERT, vector.INSERT_STRIDED_SLICE, tensor.INSERT_SLICE)


class Piece(NamedTuple):
    """If `condition` holds, the element is the one that this operand has `at`. The first wins."""

    condition: Size
    operand: int
    at: Size


class Context(NamedTuple):
    shape: Callable[[Value], Shape]
    size: Callable[[Value], Size]
    """The value of an operand that is a size."""
    position: Callable[[Value], Size]
    """The value of an operand that is an offset."""
    look_up: Callable[[Sequence[int], Size], Size]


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


def window(op: Op, context: Context) -> tuple[Shape, Shape, Shape]:
    """The offsets, sizes and strides of an extract or an insert, for each axis of the whole."""
    whole, *dynamic = op.operands[op.kind in INSERTS :]
    shape = context.shape(whole)
    static = op.attr("offsets") or op.attr("position") or [DYNAMIC] * len(dynamic)
    offsets = fill(static, dynamic, context.position)
    if op.kind is vector.INSERT_STRIDED_SLICE:
        sizes: Shape = [1] * (len(shape) - op.operands[0].type.rank) + [*op.operands[0].type.shape]
    else:
        static_sizes = op.attr("sizes") or [1] * len(offsets)
        sizes = fill(static_sizes, dynamic[static.count(DYNAMIC) :], context.size)
    strided = op.kind in (tensor.EXTRACT_SLICE, tensor.INSERT_SLICE)
    rest = shape[len(offsets) :]
    strides = op.attr("strides") if strided else [1] * len(shape)
    return [*offsets, *[0] * len(rest)], [*sizes, *rest], strides


def _extract(op: Op, index: Size, context: Context) -> list[Piece]:
    offsets, sizes, strides = window(op, context)
    axes = zip(coordinates(index, sizes), offsets, strides, strict=True)
    at = [coordinate * stride + offset for coordinate, offset, stride in axes]
    return [Piece(1, 0, flatten(at, context.shape(op.operands[0])))]


def _insert(op: Op, index: Size, context: Context) -> list[Piece]:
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


def _concat(op: Op, index: Size, context: Context) -> list[Piece]:
    axis, at = op.attr("dim"), coordinates(index, context.shape(op.result))
    parts = []
    for number, part in enumerate(op.operands):
        shape = context.shape(part)
        parts.append(Piece(combine("<", at[axis], shape[axis]), number, flatten(at, shape)))
        at[axis] = at[axis] - shape[axis]
    return parts


def _shuffle(op: Op, index: Size, context: Context) -> list[Piece]:
    row, first = product(op.type.shape[1:]), op.operands[0].type.count
    # Any row will do for the poison that -1 stands for.
    mask = [max(entry, 0) for entry in op.attr("mask")]
    source = context.look_up(mask, index // row) * row + index % row
    second = source - first
    return [
        Piece(combine("<", source, first), 0, source),
        Piece(combine("<", second, op.operands[1].type.count), 1, second),
    ]


def pieces(op: Op, result: int, index: Size, context: Context) -> list[Piece]:
    """The sources of the element at row-major `index` of one of the op's results."""
    source = op.operands[0].type.shape
    if op.kind in EXTRACTS:
        return _extract(op, index, context)
    if op.kind in INSERTS:
        return _insert(op, index, context)
    if op.kind is tensor.CONCAT:
        return _concat(op, index, context)
    if op.kind is vector.SHUFFLE:
        return _shuffle(op, index, context)
    if op.kind is vector.INTERLEAVE:
        return [Piece(combine("<", index % 2, 1), 0, index // 2), Piece(1, 1, index // 2)]
    if op.kind is vector.DEINTERLEAVE:
        return [Piece(1, 0, index * 2 + result)]
    if not source:
        return [Piece(1, 0, 0)]
    at = coordinates(index, op.type.shape)
    if op.kind is vector.TRANSPOSE:
        by_source_axis = [at[op.attr("permutation").index(axis)] for axis in range(len(source))]
        return [Piece(1, 0, flatten(by_source_axis, source))]
    assert op.kind is vector.BROADCAST, op.kind
    trailing = zip(at[len(at) - len(source) :], source, strict=True)
    return [Piece(1, 0, flatten([0 if size == 1 else here for here, size in trailing], source))]
