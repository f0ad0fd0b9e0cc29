"""Rules, shared by several declarations, for rebuilding an op at other types and shapes."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from difftest.ir.program import Op
from difftest.ir.types import Type

Entry = TypeVar("Entry")

Rebuild = Callable[[Op, Type], tuple[Op, Type]]
"""Takes an op with new operands and its old results, and the type wanted of its first result.

Returns the op with attributes that suit the operands, and the nearest type that it can give. The
signature checks both afterwards, so a rule need not foresee what cannot fit.
"""


def as_it_is(op: Op, wanted: Type) -> tuple[Op, Type]:
    """Keeps the attributes, unless the op lists its choices and they are no longer among them."""
    choices = list(op.kind.choices(op.operands[0].type)) if op.kind.choices else []
    if choices and dict(op.attrs) not in choices:
        op = op.with_attrs(**choices[0])
    return op, wanted


def last(entries: Sequence[Entry], count: int, filler: Entry) -> tuple[Entry, ...]:
    """`entries` at a length of `count`. A rank changes by its leading axes."""
    return (*[filler] * count, *entries)[len(entries) :]


def clamped(offsets: Sequence[int], room: Sequence[int]) -> tuple[int, ...]:
    """One offset for each axis, and none past the room that its axis has, if that is known."""
    pairs = zip(last(offsets, len(room), 0), room, strict=True)
    return tuple(offset if spare < 0 else min(offset, spare) for offset, spare in pairs)


def whole_and_part(op: Op, wanted: Type) -> tuple[Type, Type]:
    """Of an extract or an insert."""
    return op.operands[op.kind.main_operand].type, op.operands[
        0
    ].type if op.kind.inserts else wanted


def slice_sizes(whole: Type, part: Type) -> tuple[tuple[int, ...], list[int]]:
    """For each axis of `whole`, the size of the slice that is `part`, and the room beside it."""
    sizes = last(part.shape, whole.rank, 1)
    return sizes, [extent - size for extent, size in zip(whole.shape, sizes, strict=True)]


def slice_offsets(op: Op, room: Sequence[int]) -> tuple[int, ...]:
    old = op.attr("offsets")
    return clamped((*old, *[0] * (len(room) - len(old))), room)


def permutation(op: Op, wanted: Type) -> tuple[Op, Type]:
    gone = len(op.attr("permutation")) - op.operands[0].type.rank
    axes = [*range(-gone), *(axis - gone for axis in op.attr("permutation") if axis >= gone)]
    return op.with_attrs(permutation=tuple(axes)), wanted
