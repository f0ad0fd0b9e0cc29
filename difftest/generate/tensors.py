"""Productions for the tensor ops, with static and run-time sizes."""

from itertools import pairwise
from math import prod
from typing import Any, NamedTuple

from difftest.generate import operands, ratios
from difftest.generate.builder import ProgramBuilder
from difftest.generate.choices import Choices
from difftest.generate.productions import Productions, is_tensor, is_vector
from difftest.generate.type_picker import Rejected
from difftest.generate.vectors import factors, span
from difftest.ir.ops import arith, tensor
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Value
from difftest.ir.types import DYNAMIC, INDEX, Type, scalar

PRODUCTIONS = Productions()


class _Cut(NamedTuple):
    """One dimension of a slice."""

    offset: int | Value
    size: int | Value
    stride: int = 1


def _has_axes(type_: Type) -> bool:
    return is_tensor(type_) and type_.rank > 0


def _static(number: int | Value) -> int:
    return number if isinstance(number, int) else DYNAMIC


def _slice(
    build: ProgramBuilder, kind: OpKind, cuts: list[_Cut], *values: Value, **named: Any
) -> Value:
    offsets, sizes = [cut.offset for cut in cuts], [cut.size for cut in cuts]
    return build.op(
        kind,
        *values,
        *(number for number in offsets + sizes if isinstance(number, Value)),
        offsets=tuple(map(_static, offsets)),
        sizes=tuple(map(_static, sizes)),
        strides=tuple(cut.stride for cut in cuts),
        **named,
    )


def _whole(build: ProgramBuilder, x: Value) -> list[_Cut]:
    sizes = enumerate(x.type.shape)
    return [_Cut(0, build.dim(x, axis) if size == DYNAMIC else size) for axis, size in sizes]


def _size_arithmetic(build: ProgramBuilder, kind: OpKind, size: Value, other: int | Value) -> Value:
    with build.outside_subset():
        return build.binary(kind, size, other)


def _size_argument(build: ProgramBuilder) -> Value:
    with build.outside_subset():
        return build.argument(scalar(INDEX))


def _static_cut(build: ProgramBuilder, extent: int) -> _Cut:
    choose = build.choose
    offset, reach = span(choose, extent)
    stride = choose.pick((1, 1, 1, 2, 3))
    size = (reach - 1) // stride + 1
    if choose.chance(ratios.RUN_TIME_POSITION / 2):
        return _Cut(operands.position(build, extent - (size - 1) * stride), size, stride)
    if choose.chance(ratios.CONSTANT_SIZE):
        return _Cut(offset, build.index(size), stride)
    return _Cut(offset, size, stride)


def _dynamic_cut(build: ProgramBuilder, x: Value, axis: int) -> _Cut:
    choose = build.choose
    match choose.weighted(ratios.DYNAMIC_CUTS):
        case "whole":
            return _Cut(0, build.dim(x, axis))
        case "tail":
            skipped = choose.between(1, 3)
            return _Cut(skipped, _size_arithmetic(build, arith.SUBI, build.dim(x, axis), skipped))
        case "every other":
            half = _size_arithmetic(build, arith.DIVUI, build.dim(x, axis), 2)
            return _Cut(choose.below(2), half, 2)
        case "last":
            return _Cut(_size_arithmetic(build, arith.SUBI, build.dim(x, axis), 1), 1)
        case "anywhere":
            return _Cut(operands.position(build, None), 1)
        case _:
            return _Cut(choose.below(3), choose.between(1, 3))


def _cuts(build: ProgramBuilder, x: Value) -> tuple[list[_Cut], Type]:
    """A slice of `x` and its type, which may leave out dimensions of size 1."""
    cuts = [
        _dynamic_cut(build, x, axis) if extent == DYNAMIC else _static_cut(build, extent)
        for axis, extent in enumerate(x.type.shape)
    ]
    sizes = [_static(cut.size) for cut in cuts]
    return cuts, x.type.with_shape(s for s in sizes if s != 1 or not build.choose.chance(0.4))


@PRODUCTIONS.op(tensor.EXTRACT_SLICE, _has_axes)
def _extract_slice(build: ProgramBuilder, x: Value) -> Value:
    cuts, part = _cuts(build, x)
    return _slice(build, tensor.EXTRACT_SLICE, cuts, x, to=part)


@PRODUCTIONS.op(tensor.INSERT_SLICE, _has_axes)
def _insert_slice(build: ProgramBuilder, x: Value) -> Value:
    choose = build.choose
    if choose.chance(0.3) and build.has_argument_sizes(x):
        return _insert_into_larger(build, x)
    cuts, type_ = _cuts(build, x)
    if type_.is_static:
        part = operands.of_type(build, type_)
    elif choose.chance(0.5):
        sizes = [cut.size for cut in cuts if isinstance(cut.size, Value)]
        part = build.op(
            tensor.SPLAT, operands.of_type(build, scalar(type_.element)), *sizes, to=type_
        )
    else:
        part = _slice(build, tensor.EXTRACT_SLICE, cuts, operands.opaque(build, x), to=type_)
    return _slice(build, tensor.INSERT_SLICE, cuts, part, x)


def _insert_into_larger(build: ProgramBuilder, x: Value) -> Value:
    choose, cuts, shape = build.choose, _whole(build, x), list(x.type.shape)
    for axis, size in enumerate(x.type.shape):
        if size != DYNAMIC:
            offset, stride = choose.below(4), choose.pick((1, 1, 2))
            cuts[axis] = _Cut(offset, size, stride)
            shape[axis] = offset + (size - 1) * stride + 1 + choose.below(3)
    type_ = x.type.with_shape(shape)
    whole = operands.of_type(build, type_) if type_.is_static else build.argument(type_)
    return _slice(build, tensor.INSERT_SLICE, cuts, x, whole)


@PRODUCTIONS.op(tensor.EMPTY, _has_axes)
def _fill_empty(build: ProgramBuilder, x: Value) -> Value:
    """Every element is overwritten: by `x` alone, or by `x` and another, joined or interleaved."""
    choose, cuts, shape = build.choose, _whole(build, x), list(x.type.shape)
    axis = choose.below(x.type.rank)
    size = shape[axis]
    if size == DYNAMIC or not choose.chance(0.7):
        empty = build.sized_like(x, tensor.EMPTY, x.type.element)
        return _slice(build, tensor.INSERT_SLICE, cuts, x, empty)
    shape[axis] = 2 * size
    filled = build.op(tensor.EMPTY, *build.dims(x), to=x.type.with_shape(shape))
    second, stride = choose.pick(((size, 1), (1, 2)))
    for part, offset in ((x, 0), (operands.second_operand(build, x), second)):
        cuts[axis] = _Cut(offset, size, stride)
        filled = _slice(build, tensor.INSERT_SLICE, cuts, part, filled)
    return filled


@PRODUCTIONS.op(tensor.DIM, _has_axes)
def _dim(build: ProgramBuilder, x: Value) -> Value:
    return build.op(tensor.DIM, x, build.index(build.choose.below(x.type.rank)))


@PRODUCTIONS.op(tensor.SPLAT, lambda type_: not is_vector(type_))
def _splat(build: ProgramBuilder, x: Value) -> Value:
    choose, element = build.choose, x.type.element
    if is_tensor(x.type):
        filler = operands.of_type(build, scalar(element))
        if x.type.is_static or build.has(tensor.DIM):
            return build.sized_like(x, tensor.SPLAT, element, filler)
        x, type_ = filler, x.type
    else:
        type_ = build.types.type(choose, choose.pick(("tensor", "dynamic")), element)
    sizes = [_size_argument(build) for size in type_.shape if size == DYNAMIC]
    return build.op(tensor.SPLAT, x, *sizes, to=type_)


@PRODUCTIONS.op(tensor.EXTRACT, is_tensor)
def _extract(build: ProgramBuilder, x: Value) -> Value:
    def index(extent: int) -> Value:
        if build.choose.chance(ratios.RUN_TIME_POSITION):
            return operands.position(build, None if extent == DYNAMIC else extent)
        return build.index(operands.amount(build.choose, 2 if extent == DYNAMIC else extent))

    return build.op(tensor.EXTRACT, x, *map(index, x.type.shape))


def _groups(lengths: list[int]) -> tuple[tuple[int, ...], ...]:
    starts = [sum(lengths[:at]) for at in range(len(lengths) + 1)]
    return tuple(tuple(range(*bounds)) for bounds in pairwise(starts))


def _lengths(choose: Choices, total: int, count: int) -> list[int]:
    """`count` numbers of at least 1 that add up to `total`."""
    lengths = [1] * count
    for _ in range(total - count):
        lengths[choose.below(count)] += 1
    return lengths


@PRODUCTIONS.op(tensor.COLLAPSE_SHAPE, lambda t: is_tensor(t) and (t.rank > 1 or t.shape == (1,)))
def _collapse_shape(build: ProgramBuilder, x: Value) -> Value:
    choose, old = build.choose, x.type.shape
    groups: tuple[tuple[int, ...], ...] = ()
    if set(old) != {1} or (len(old) > 1 and choose.chance(0.5)):
        groups = _groups(_lengths(choose, len(old), choose.between(1, len(old) - 1)))
    parts = [[old[axis] for axis in group] for group in groups]
    type_ = x.type.with_shape(DYNAMIC if DYNAMIC in sizes else prod(sizes) for sizes in parts)
    return build.op(tensor.COLLAPSE_SHAPE, x, to=type_, reassociation=groups)


@PRODUCTIONS.op(
    tensor.EXPAND_SHAPE, lambda type_: is_tensor(type_) and type_.rank < ratios.MOST_RANK
)
def _expand_shape(build: ProgramBuilder, x: Value) -> Value:
    choose, old = build.choose, x.type.shape
    rank = min(len(old) + choose.pick((1, 1, 2)), ratios.MOST_RANK)
    lengths = _lengths(choose, rank, len(old)) if old else []
    sizes: list[int | Value] = [] if old else [1] * rank
    for axis, (size, length) in enumerate(zip(old, lengths, strict=True)):
        if size != DYNAMIC:
            sizes += factors(choose, size, length)
            continue
        rest, factor = build.dim(x, axis), choose.pick((1, 2, 3)) if length > 1 else 1
        if factor > 1:
            rest = _size_arithmetic(build, arith.DIVUI, rest, factor)
        parts: list[int | Value] = [rest, factor, 1]
        sizes += choose.shuffled(parts[:length])
    shape = tuple(map(_static, sizes))
    return build.op(
        tensor.EXPAND_SHAPE,
        x,
        *(size for size in sizes if isinstance(size, Value)),
        to=x.type.with_shape(shape),
        output_shape=shape,
        reassociation=_groups(lengths),
    )


@PRODUCTIONS.op(tensor.CONCAT, _has_axes)
def _concat(build: ProgramBuilder, x: Value) -> Value:
    choose, axis = build.choose, build.choose.below(x.type.rank)

    def sized(size: int) -> Type:
        return x.type.with_shape((*x.type.shape[:axis], size, *x.type.shape[axis + 1 :]))

    def other() -> Value:
        if not choose.chance(0.6):
            return operands.second_operand(build, x)
        type_ = sized(choose.weighted(ratios.SIZES))
        if type_.is_static:
            return operands.of_type(build, type_)
        if not build.has_argument_sizes(x):
            raise Rejected
        return build.argument(type_)

    parts = choose.shuffled([x, *(other() for _ in range(choose.pick((1, 1, 1, 1, 1, 2, 2, 0))))])
    sizes = [part.type.shape[axis] for part in parts]
    type_ = sized(DYNAMIC if DYNAMIC in sizes else sum(sizes))
    return build.op(tensor.CONCAT, *parts, to=type_, dim=axis)
