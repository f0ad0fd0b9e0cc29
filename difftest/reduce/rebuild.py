"""Gives an op the attributes and the result type that suit its new operands."""

from collections.abc import Sequence
from math import prod
from typing import TypeVar

from difftest.ir.builder import Builder
from difftest.ir.case import as_signed
from difftest.ir.ops import tensor, tosa, vector
from difftest.ir.ops.kind import require
from difftest.ir.program import Op
from difftest.ir.types import DYNAMIC, INDEX, Type, scalar

Entry = TypeVar("Entry")


def _last(entries: Sequence[Entry], count: int, filler: Entry) -> tuple[Entry, ...]:
    """A rank changes by its leading axes."""
    return (*[filler] * count, *entries)[len(entries) :]


def _clamped(offsets: Sequence[int], room: Sequence[int]) -> tuple[int, ...]:
    pairs = zip(_last(offsets, len(room), 0), room, strict=True)
    return tuple(offset if last < 0 else min(offset, last) for offset, last in pairs)


def _position(op: Op, whole: Type, part: Type) -> Op:
    room = [size - 1 for size in whole.shape[: whole.rank - part.rank]]
    return op.with_attrs(position=_clamped(op.attr("position"), room))


def _window(op: Op, whole: Type, part: Type) -> Op:
    require(part.rank <= whole.rank, "the part has more axes than the whole")
    sizes = _last(part.shape, whole.rank, 1)
    room = [extent - size for extent, size in zip(whole.shape, sizes, strict=True)]
    offsets = (*op.attr("offsets"), *[0] * whole.rank)[: max(whole.rank, len(op.attr("offsets")))]
    strides = (1,) * (part.rank if op.kind is vector.INSERT_STRIDED_SLICE else whole.rank)
    if whole.container == "tensor":
        steps = _last(op.attr("strides"), whole.rank, 1)
        wanted = list(zip(steps, sizes, room, strict=True))
        strides = tuple(
            step if (step - 1) * (size - 1) <= spare else 1 for step, size, spare in wanted
        )
        room = [
            spare - (step - 1) * max(size - 1, 0)
            for step, size, spare in zip(strides, sizes, room, strict=True)
        ]
    axes = whole.rank
    if op.kind is vector.EXTRACT_STRIDED_SLICE and len(op.attr("offsets")) < op.type.rank:
        # It may leave out the last axes if it takes them whole, and that can be what matters.
        axes = max((axis for axis, spare in enumerate(room) if spare), default=0) + 1
    op = op.with_attrs(offsets=_clamped(offsets, room)[:axes], strides=strides[:axes])
    return op if op.attr("sizes") is None else op.with_attrs(sizes=sizes[:axes])


def _groups(op: Op, wide: Type, narrow: Type) -> tuple[tuple[int, ...], ...]:
    """The old groups of axes if the ranks allow, else one group of all the leading axes."""
    groups: tuple[tuple[int, ...], ...] = op.attr("reassociation")
    if len(groups) == narrow.rank and sum(map(len, groups)) == wide.rank:
        return groups
    leading = wide.rank - narrow.rank + 1
    require(leading > 0, "there are too few axes to group")
    groups = (tuple(range(leading)), *((axis,) for axis in range(leading, wide.rank)))
    return groups if narrow.rank else ()


def _collapsed(wide: Type, groups: Sequence[Sequence[int]]) -> Type:
    parts = [[wide.shape[axis] for axis in group] for group in groups]
    return wide.with_shape(DYNAMIC if DYNAMIC in sizes else prod(sizes) for sizes in parts)


def _indexed(build: Builder, op: Op, start: int, end: int, rank: int) -> Op:
    """The operands from `start` to `end` are one index for each axis."""
    indices = _last(op.operands[start:end], rank, build.constant(0, scalar(INDEX)))
    return op._replace(operands=(*op.operands[:start], *indices, *op.operands[end:]))


def refit(build: Builder, op: Op, wanted: Type) -> tuple[Op, Type]:
    """`op` has its new operands and its old results. Raises SignatureError."""
    kind, types = op.kind, [operand.type for operand in op.operands]
    if kind is tensor.EMPTY or kind is tensor.SPLAT:
        return op, wanted
    source = types[0]
    if kind.family == "cast":
        return op, source.with_element(wanted.element)
    if kind is vector.BITCAST and source.shape:
        *leading, last = source.shape
        return op, wanted.with_shape((*leading, last * source.bits // wanted.bits))
    if kind is vector.TRANSFER_READ:
        return _indexed(build, op, 1, len(types) - 1, source.rank), wanted.with_shape(source.shape)
    if kind is vector.TRANSFER_WRITE or kind is tensor.EXTRACT:
        return _indexed(build, op, kind.arity, len(types), source.rank), wanted
    if kind is tosa.CLAMP:
        bounds = {name: as_signed(bound % 2**wanted.bits, wanted.bits) for name, bound in op.attrs}
        return op.with_attrs(**bounds), wanted
    if kind is vector.SHUFFLE:
        rows, length = sum((type_.shape or (1,))[0] for type_ in types), (wanted.shape or (1,))[0]
        return op.with_attrs(mask=tuple(row % rows for row in op.attr("mask")[:length])), wanted
    if kind is vector.TRANSPOSE:
        gone = len(op.attr("permutation")) - source.rank
        axes = [*range(-gone), *(axis - gone for axis in op.attr("permutation") if axis >= gone)]
        return op.with_attrs(permutation=tuple(axes)), wanted
    if kind is tensor.CONCAT and all(t.is_static and t.rank == source.rank > 0 for t in types):
        shape, axis = list(source.shape), max(0, op.attr("dim") - op.type.rank + source.rank)
        shape[axis] = sum(type_.shape[axis] for type_ in types)
        return op.with_attrs(dim=axis), source.with_shape(shape)
    if kind is tensor.COLLAPSE_SHAPE:
        groups = _groups(op, source, wanted)
        return op.with_attrs(reassociation=groups), _collapsed(source, groups)
    if kind is tensor.EXPAND_SHAPE:
        groups = _groups(op, wanted, source)
        return op.with_attrs(reassociation=groups, output_shape=wanted.shape), wanted
    inserts = "insert" in kind.name
    if kind is vector.EXTRACT:
        rest = source.shape[max(source.rank - wanted.rank, 0) :]
        wanted = source.with_shape(rest) if rest else scalar(source.element)
    for name, fit in (("position", _position), ("offsets", _window)):
        if name in kind.attributes:
            return fit(op, types[inserts], source if inserts else wanted), wanted
    return op, wanted
