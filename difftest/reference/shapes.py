"""The meaning of the vector and tensor ops, which move elements about."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from difftest.ir import limits
from difftest.ir.ops import tensor, vector
from difftest.ir.types import DYNAMIC
from difftest.reference.arith import TOTAL, in_every_set
from difftest.reference.values import (
    Limit,
    OpCall,
    Sample,
    SizeError,
    any_along,
    every_row,
    exact,
    means,
    wrap,
)

Array = NDArray[Any]
Window = tuple[Array | slice, ...]

_PLACE_VALUES = 2 ** np.arange(64, dtype=np.uint64)


def _join(move: Callable[..., Array], parts: Sequence[Sample]) -> Sample:
    bits = move(*[part.bits for part in parts])
    if all(part.is_clean for part in parts):
        return Sample.clean(bits)
    return Sample(bits, move(*[part.poison for part in parts]))


def _sizes(static: Sequence[int], operands: Sequence[Sample]) -> tuple[int, ...]:
    """Fill in the dynamic sizes, which are the same in every set of a group."""
    given = iter(operands)
    sizes = tuple([int(next(given).bits[0]) if size == DYNAMIC else size for size in static])
    if any(operand.has_poison for operand in operands):
        raise SizeError("a size is poison")
    if not 1 <= prod(sizes) <= limits.MAX_ELEMENTS:
        raise SizeError(
            Limit(f"the sizes {list(sizes)} must give 1 to {limits.MAX_ELEMENTS} elements")
        )
    return sizes


def _window(
    call: OpCall,
    whole: Sample,
    offsets: Sequence[int],
    dynamic: Sequence[Sample] = (),
    sizes: Sequence[int] = (),
    strides: Sequence[int] = (),
) -> Window:
    """An index for the slice of `whole` along its leading axes. Sizes and strides default to 1."""
    given, rank = iter(dynamic), len(offsets)
    axes = list(zip(offsets, sizes or [1] * rank, strides or [1] * rank, whole.shape, strict=False))
    for offset, size, stride, extent in axes:
        if max(offset, 0) + (size - 1) * stride >= extent:
            raise SizeError("the slice is out of bounds")
    if DYNAMIC not in offsets:
        return (slice(None), *[slice(at, at + size * step, step) for at, size, step, _ in axes])
    column = (-1, *[1] * rank) if sizes else -1
    index = [every_row(call.sets).reshape(column)]
    for axis, (offset, size, stride, extent) in enumerate(axes):
        start: Any = offset
        if offset == DYNAMIC:
            start, poison = next(given)
            call.forbid(poison, "a position is poison")
            if np.count_nonzero(outside := start > (last := extent - 1 - (size - 1) * stride)):
                call.forbid(outside, "a position is out of bounds")
                start = np.minimum(start, last)
            start = start.view(np.intp).reshape(column)
        if size > 1:
            reach = np.arange(0, size * stride, stride)
            start = start + reach.reshape(-1, *[1] * (rank - 1 - axis))
        index.append(start)
    return tuple(index)


def _read(call: OpCall, window: Window, shape: Sequence[int]) -> Sequence[Sample]:
    return [call.operands[0].map(lambda a: a[window].reshape(call.sets, *shape))]


def _write(call: OpCall, window: Window) -> Sequence[Sample]:
    def overwrite(part: Array, whole: Array) -> Array:
        result = whole.copy()
        result[window] = part.reshape(result[window].shape)
        return result

    return [_join(overwrite, call.operands[:2])]


def _reshaped(call: OpCall, shape: Sequence[int]) -> Sequence[Sample]:
    return [call.operands[0].map(lambda a: a.reshape(call.sets, *shape))]


@means(vector.SHAPE_CAST, vector.TRANSFER_READ, vector.TRANSFER_WRITE)
def _reshape(call: OpCall) -> Sequence[Sample]:
    return _reshaped(call, call.op.type.shape)


@means(tensor.COLLAPSE_SHAPE)
def _collapse(call: OpCall) -> Sequence[Sample]:
    shape = call.operands[0].shape
    return _reshaped(call, [prod(shape[i] for i in axes) for axes in call.op.attr("reassociation")])


@means(tensor.EXPAND_SHAPE)
def _expand(call: OpCall) -> Sequence[Sample]:
    shape = _sizes(call.op.type.shape, call.operands[1:])
    collapsed = tuple(prod(shape[i] for i in axes) for axes in call.op.attr("reassociation"))
    if collapsed != call.operands[0].shape:
        raise SizeError(f"the sizes {list(shape)} do not expand {list(call.operands[0].shape)}")
    return _reshaped(call, shape)


@means(vector.BITCAST)
def _bitcast(call: OpCall) -> Sequence[Sample]:
    """Spell the elements out as single bits, lowest first, and read them off again."""
    source, before, after = call.operands[0], call.op.operands[0].type.bits, call.op.type.bits
    shape = (call.sets, *call.op.type.shape, after)
    words = source.bits.astype("<u8", order="C")[..., None].view(np.uint8)
    digits = np.unpackbits(words, axis=-1, count=before, bitorder="little")
    bits = digits.reshape(shape) @ _PLACE_VALUES[:after]
    if source.is_clean:
        return [Sample.clean(bits)]
    return [Sample(bits, any_along(np.repeat(source.poison.ravel(), before).reshape(shape), -1))]


@means(vector.BROADCAST, tensor.SPLAT)
def _broadcast(call: OpCall) -> Sequence[Sample]:
    source, shape = call.operands[0], _sizes(call.op.type.shape, call.operands[1:])
    padded = (call.sets, *[1] * (len(shape) - len(source.shape)), *source.shape)
    return [source.map(lambda a: np.broadcast_to(a.reshape(padded), (call.sets, *shape)))]


@means(tensor.EMPTY)
def _empty(call: OpCall) -> Sequence[Sample]:
    shape = (call.sets, *_sizes(call.op.type.shape, call.operands))
    return [Sample(np.zeros(shape, np.uint64), np.ones(shape, bool))]


@means(tensor.DIM)
def _dim(call: OpCall) -> Sequence[Sample]:
    source, axis = call.operands
    return [in_every_set((source.shape[int(axis.bits[0])],), (), call.sets)]


@means(vector.EXTRACT, tensor.EXTRACT)
def _extract(call: OpCall) -> Sequence[Sample]:
    whole, *indices = call.operands
    position = call.op.attr("position") or [DYNAMIC] * len(indices)
    return _read(call, _window(call, whole, position, indices), call.op.type.shape)


@means(vector.INSERT)
def _insert(call: OpCall) -> Sequence[Sample]:
    return _write(
        call, _window(call, call.operands[1], call.op.attr("position"), call.operands[2:])
    )


@means(tensor.INSERT)
def _insert_element(call: OpCall) -> Sequence[Sample]:
    _, whole, *indices = call.operands
    return _write(call, _window(call, whole, [DYNAMIC] * len(indices), indices))


@means(vector.EXTRACT_STRIDED_SLICE)
def _extract_strided(call: OpCall) -> Sequence[Sample]:
    window = _window(call, call.operands[0], call.op.attr("offsets"), sizes=call.op.attr("sizes"))
    return _read(call, window, call.op.type.shape)


@means(vector.INSERT_STRIDED_SLICE)
def _insert_strided(call: OpCall) -> Sequence[Sample]:
    part, whole = call.operands
    sizes = (1,) * (len(whole.shape) - len(part.shape)) + part.shape
    return _write(call, _window(call, whole, call.op.attr("offsets"), sizes=sizes))


@means(tensor.EXTRACT_SLICE, tensor.INSERT_SLICE)
def _slice(call: OpCall) -> Sequence[Sample]:
    op, inserts = call.op, call.op.kind.inserts
    whole, *dynamic = call.operands[inserts:]
    offsets = op.attr("offsets")
    sizes = _sizes(op.attr("sizes"), dynamic[offsets.count(DYNAMIC) :])
    window = _window(call, whole, offsets, dynamic, sizes, op.attr("strides"))
    kept = tensor.kept_axes(op.attr("sizes"), op.operands[0].type if inserts else op.type)
    shape = tuple(sizes[axis] for axis in kept)
    if not inserts:
        return _read(call, window, shape)
    if shape != call.operands[0].shape:
        raise SizeError("the slice's run-time sizes are not those of the value inserted")
    return _write(call, window)


@means(tensor.CONCAT)
def _concat(call: OpCall) -> Sequence[Sample]:
    axis = call.op.attr("dim")
    if len({part.shape[:axis] + part.shape[axis + 1 :] for part in call.operands}) > 1:
        raise SizeError("the operands' run-time sizes differ")
    return [_join(lambda *parts: np.concatenate(parts, axis=1 + axis), call.operands)]


@means(vector.SHUFFLE)
def _shuffle(call: OpCall) -> Sequence[Sample]:
    mask = np.array(call.op.attr("mask"))
    rows = (call.sets, -1, *call.op.type.shape[1:])
    both = _join(lambda a, b: np.concatenate([a.reshape(rows), b.reshape(rows)], 1), call.operands)
    picked = both.map(lambda a: a[:, mask])
    if min(call.op.attr("mask")) < 0:
        picked = picked.copy()
        picked.poison[:, mask < 0] = True
    return [picked]


@means(vector.TRANSPOSE)
def _transpose(call: OpCall) -> Sequence[Sample]:
    axes = (0, *(1 + axis for axis in call.op.attr("permutation")))
    return [call.operands[0].map(lambda a: a.transpose(axes))]


@means(vector.INTERLEAVE)
def _interleave(call: OpCall) -> Sequence[Sample]:
    shape = (call.sets, *call.op.type.shape)
    return [_join(lambda a, b: np.stack([a, b], axis=-1).reshape(shape), call.operands)]


@means(vector.DEINTERLEAVE)
def _deinterleave(call: OpCall) -> Sequence[Sample]:
    source = call.operands[0]
    return [source.map(lambda a: a[..., 0::2]), source.map(lambda a: a[..., 1::2])]


@means(vector.REDUCTION)
def _reduction(call: OpCall) -> Sequence[Sample]:
    combiner, width = vector.COMBINERS[call.op.attr("kind")], call.op.type.bits
    row = _join(lambda *parts: np.hstack([p.reshape(call.sets, -1) for p in parts]), call.operands)

    def combine(a: Array, b: Array) -> Array:
        numbers = (exact(bits, width, combiner.signed) for bits in (a, b))
        return wrap(TOTAL[combiner](*numbers), width)

    # The op is associative and commutative, so each round may fold one half onto the other.
    bits = row.bits
    while (half := bits.shape[1] // 2) > 0:
        folded = combine(bits[:, :half], bits[:, half : 2 * half])
        bits = np.concatenate([folded, bits[:, 2 * half :]], axis=1)
    return [Sample(bits[:, 0], row.poisoned())]
