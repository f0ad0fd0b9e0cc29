"""Moves for the tensor ops, with static and run-time sizes."""

from itertools import pairwise
from math import prod
from typing import Any, NamedTuple

from difftest.generate import operands, ratios
from difftest.generate.dice import Dice
from difftest.generate.draft import Draft
from difftest.generate.moves import Moves, is_tensor, is_vector
from difftest.generate.palette import Rejected
from difftest.generate.vectors import factors, span
from difftest.ir.ops import arith, tensor
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Value
from difftest.ir.types import DYNAMIC, INDEX, Type, scalar

MOVES = Moves()


class _Cut(NamedTuple):
    """One dimension of a slice."""

    offset: int | Value
    size: int | Value
    stride: int = 1


def _has_axes(type_: Type) -> bool:
    return is_tensor(type_) and type_.rank > 0


def _static(number: int | Value) -> int:
    return number if isinstance(number, int) else DYNAMIC


def _slice(draft: Draft, kind: OpKind, cuts: list[_Cut], *values: Value, **named: Any) -> Value:
    offsets, sizes = [cut.offset for cut in cuts], [cut.size for cut in cuts]
    return draft.op(
        kind,
        *values,
        *(number for number in offsets + sizes if isinstance(number, Value)),
        offsets=tuple(map(_static, offsets)),
        sizes=tuple(map(_static, sizes)),
        strides=tuple(cut.stride for cut in cuts),
        **named,
    )


def _whole(draft: Draft, x: Value) -> list[_Cut]:
    sizes = enumerate(x.type.shape)
    return [_Cut(0, draft.dim(x, axis) if size == DYNAMIC else size) for axis, size in sizes]


def _size_arithmetic(draft: Draft, kind: OpKind, size: Value, other: int | Value) -> Value:
    with draft.indispensable():
        return draft.binary(kind, size, other)


def _size_argument(draft: Draft) -> Value:
    with draft.indispensable():
        return draft.argument(scalar(INDEX))


def _static_cut(draft: Draft, extent: int) -> _Cut:
    dice = draft.dice
    offset, reach = span(dice, extent)
    stride = dice.pick((1, 1, 1, 2, 3))
    size = (reach - 1) // stride + 1
    if dice.chance(ratios.RUN_TIME_POSITION / 2):
        return _Cut(operands.position(draft, extent - (size - 1) * stride), size, stride)
    if dice.chance(ratios.CONSTANT_SIZE):
        return _Cut(offset, draft.index(size), stride)
    return _Cut(offset, size, stride)


def _dynamic_cut(draft: Draft, x: Value, axis: int) -> _Cut:
    dice = draft.dice
    match dice.weighted(ratios.DYNAMIC_CUTS):
        case "whole":
            return _Cut(0, draft.dim(x, axis))
        case "tail":
            skipped = dice.between(1, 3)
            return _Cut(skipped, _size_arithmetic(draft, arith.SUBI, draft.dim(x, axis), skipped))
        case "every other":
            half = _size_arithmetic(draft, arith.DIVUI, draft.dim(x, axis), 2)
            return _Cut(dice.below(2), half, 2)
        case "last":
            return _Cut(_size_arithmetic(draft, arith.SUBI, draft.dim(x, axis), 1), 1)
        case "anywhere":
            return _Cut(operands.position(draft, None), 1)
        case _:
            return _Cut(dice.below(3), dice.between(1, 3))


def _cuts(draft: Draft, x: Value) -> tuple[list[_Cut], Type]:
    """A slice of `x` and its type, which may leave out dimensions of size 1."""
    cuts = [
        _dynamic_cut(draft, x, axis) if extent == DYNAMIC else _static_cut(draft, extent)
        for axis, extent in enumerate(x.type.shape)
    ]
    sizes = [_static(cut.size) for cut in cuts]
    return cuts, x.type.with_shape(s for s in sizes if s != 1 or not draft.dice.chance(0.4))


@MOVES.op(tensor.EXTRACT_SLICE, _has_axes)
def _extract_slice(draft: Draft, x: Value) -> Value:
    cuts, part = _cuts(draft, x)
    return _slice(draft, tensor.EXTRACT_SLICE, cuts, x, to=part)


@MOVES.op(tensor.INSERT_SLICE, _has_axes)
def _insert_slice(draft: Draft, x: Value) -> Value:
    dice = draft.dice
    if dice.chance(0.3) and draft.has_argument_sizes(x):
        return _insert_into_larger(draft, x)
    cuts, type_ = _cuts(draft, x)
    if type_.is_static:
        part = operands.of_type(draft, type_)
    elif dice.chance(0.5):
        sizes = [cut.size for cut in cuts if isinstance(cut.size, Value)]
        part = draft.op(
            tensor.SPLAT, operands.of_type(draft, scalar(type_.element)), *sizes, to=type_
        )
    else:
        part = _slice(draft, tensor.EXTRACT_SLICE, cuts, operands.opaque(draft, x), to=type_)
    return _slice(draft, tensor.INSERT_SLICE, cuts, part, x)


def _insert_into_larger(draft: Draft, x: Value) -> Value:
    dice, cuts, shape = draft.dice, _whole(draft, x), list(x.type.shape)
    for axis, size in enumerate(x.type.shape):
        if size != DYNAMIC:
            offset, stride = dice.below(4), dice.pick((1, 1, 2))
            cuts[axis] = _Cut(offset, size, stride)
            shape[axis] = offset + (size - 1) * stride + 1 + dice.below(3)
    type_ = x.type.with_shape(shape)
    whole = operands.of_type(draft, type_) if type_.is_static else draft.argument(type_)
    return _slice(draft, tensor.INSERT_SLICE, cuts, x, whole)


@MOVES.op(tensor.EMPTY, _has_axes, "move")
def _fill_empty(draft: Draft, x: Value) -> Value:
    """Every element is overwritten: by `x` alone, or by `x` and another, joined or interleaved."""
    dice, cuts, shape = draft.dice, _whole(draft, x), list(x.type.shape)
    axis = dice.below(x.type.rank)
    size = shape[axis]
    if size == DYNAMIC or not dice.chance(0.7):
        empty = draft.sized_like(x, tensor.EMPTY, x.type.element)
        return _slice(draft, tensor.INSERT_SLICE, cuts, x, empty)
    shape[axis] = 2 * size
    filled = draft.op(tensor.EMPTY, *draft.dims(x), to=x.type.with_shape(shape))
    second, stride = dice.pick(((size, 1), (1, 2)))
    for part, offset in ((x, 0), (operands.beside(draft, x), second)):
        cuts[axis] = _Cut(offset, size, stride)
        filled = _slice(draft, tensor.INSERT_SLICE, cuts, part, filled)
    return filled


@MOVES.op(tensor.DIM, _has_axes, "move")
def _dim(draft: Draft, x: Value) -> Value:
    return draft.op(tensor.DIM, x, draft.index(draft.dice.below(x.type.rank)))


@MOVES.op(tensor.SPLAT, lambda type_: not is_vector(type_))
def _splat(draft: Draft, x: Value) -> Value:
    dice, element = draft.dice, x.type.element
    if is_tensor(x.type):
        lane = operands.of_type(draft, scalar(element))
        if x.type.is_static or draft.has(tensor.DIM):
            return draft.sized_like(x, tensor.SPLAT, element, lane)
        x, type_ = lane, x.type
    else:
        type_ = draft.palette.type(dice, dice.pick(("tensor", "dynamic")), element)
    sizes = [_size_argument(draft) for size in type_.shape if size == DYNAMIC]
    return draft.op(tensor.SPLAT, x, *sizes, to=type_)


@MOVES.op(tensor.EXTRACT, is_tensor)
def _extract(draft: Draft, x: Value) -> Value:
    def index(extent: int) -> Value:
        if draft.dice.chance(ratios.RUN_TIME_POSITION):
            return operands.position(draft, None if extent == DYNAMIC else extent)
        return draft.index(operands.amount(draft.dice, 2 if extent == DYNAMIC else extent))

    return draft.op(tensor.EXTRACT, x, *map(index, x.type.shape))


def _groups(lengths: list[int]) -> tuple[tuple[int, ...], ...]:
    starts = [sum(lengths[:at]) for at in range(len(lengths) + 1)]
    return tuple(tuple(range(*bounds)) for bounds in pairwise(starts))


def _lengths(dice: Dice, total: int, count: int) -> list[int]:
    """`count` numbers of at least 1 that add up to `total`."""
    lengths = [1] * count
    for _ in range(total - count):
        lengths[dice.below(count)] += 1
    return lengths


@MOVES.op(tensor.COLLAPSE_SHAPE, lambda t: is_tensor(t) and (t.rank > 1 or t.shape == (1,)))
def _collapse_shape(draft: Draft, x: Value) -> Value:
    dice, old = draft.dice, x.type.shape
    groups: tuple[tuple[int, ...], ...] = ()
    if set(old) != {1} or (len(old) > 1 and dice.chance(0.5)):
        groups = _groups(_lengths(dice, len(old), dice.between(1, len(old) - 1)))
    parts = [[old[axis] for axis in group] for group in groups]
    type_ = x.type.with_shape(DYNAMIC if DYNAMIC in sizes else prod(sizes) for sizes in parts)
    return draft.op(tensor.COLLAPSE_SHAPE, x, to=type_, reassociation=groups)


@MOVES.op(tensor.EXPAND_SHAPE, lambda type_: is_tensor(type_) and type_.rank < ratios.MOST_RANK)
def _expand_shape(draft: Draft, x: Value) -> Value:
    dice, old = draft.dice, x.type.shape
    rank = min(len(old) + dice.pick((1, 1, 2)), ratios.MOST_RANK)
    lengths = _lengths(dice, rank, len(old)) if old else []
    sizes: list[int | Value] = [] if old else [1] * rank
    for axis, (size, length) in enumerate(zip(old, lengths, strict=True)):
        if size != DYNAMIC:
            sizes += factors(dice, size, length)
            continue
        rest, factor = draft.dim(x, axis), dice.pick((1, 2, 3)) if length > 1 else 1
        if factor > 1:
            rest = _size_arithmetic(draft, arith.DIVUI, rest, factor)
        parts: list[int | Value] = [rest, factor, 1]
        sizes += dice.shuffled(parts[:length])
    shape = tuple(map(_static, sizes))
    return draft.op(
        tensor.EXPAND_SHAPE,
        x,
        *(size for size in sizes if isinstance(size, Value)),
        to=x.type.with_shape(shape),
        output_shape=shape,
        reassociation=_groups(lengths),
    )


@MOVES.op(tensor.CONCAT, _has_axes)
def _concat(draft: Draft, x: Value) -> Value:
    dice, axis = draft.dice, draft.dice.below(x.type.rank)

    def sized(size: int) -> Type:
        return x.type.with_shape((*x.type.shape[:axis], size, *x.type.shape[axis + 1 :]))

    def other() -> Value:
        if not dice.chance(0.6):
            return operands.beside(draft, x)
        type_ = sized(dice.weighted(ratios.SIZES))
        if type_.is_static:
            return operands.of_type(draft, type_)
        if not draft.has_argument_sizes(x):
            raise Rejected
        return draft.argument(type_)

    parts = dice.shuffled([x, *(other() for _ in range(dice.pick((1, 1, 1, 1, 1, 2, 2, 0))))])
    sizes = [part.type.shape[axis] for part in parts]
    type_ = sized(DYNAMIC if DYNAMIC in sizes else sum(sizes))
    return draft.op(tensor.CONCAT, *parts, to=type_, dim=axis)
