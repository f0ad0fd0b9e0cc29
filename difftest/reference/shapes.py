"""The meaning of the vector and tensor ops, which move elements about."""

from collections.abc import Callable, Sequence
from functools import reduce
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from difftest.ir import limits
from difftest.ir.ops import tensor, vector
from difftest.ir.types import DYNAMIC
from difftest.reference.arith import TOTAL
from difftest.reference.values import Sample, SizeError, Step, any_along, exact, means, wrap

Array = NDArray[Any]


def _join(move: Callable[..., Array], parts: Sequence[Sample]) -> Sample:
    return Sample(move(*(part.bits for part in parts)), move(*(part.poison for part in parts)))


def _sizes(static: Sequence[int], operands: Sequence[Sample]) -> tuple[int, ...]:
    """Fill in the dynamic sizes, which are the same in every set of a group."""
    given = iter(operands)
    sizes = tuple(int(next(given).bits[0]) if size == DYNAMIC else size for size in static)
    if any(operand.poison.any() for operand in operands):
        raise SizeError("a size is poison")
    if not 1 <= prod(sizes) <= limits.MAX_ELEMENTS:
        raise SizeError(f"the sizes {list(sizes)} must give 1 to {limits.MAX_ELEMENTS} elements")
    return sizes


def _window(
    step: Step,
    whole: Sample,
    offsets: Sequence[int],
    dynamic: Sequence[Sample] = (),
    sizes: Sequence[int] = (),
    strides: Sequence[int] = (),
) -> tuple[Array, ...]:
    """An index for the slice of `whole` along its leading axes. Sizes and strides default to 1."""
    given, rank = iter(dynamic), len(offsets)
    index = [np.arange(step.sets).reshape(-1, *[1] * rank)]
    for axis, offset in enumerate(offsets):
        reach = np.arange(sizes[axis] if sizes else 1) * (strides[axis] if strides else 1)
        last_start = whole.shape[axis] - 1 - int(reach[-1])
        if last_start < max(offset, 0):
            raise SizeError("the slice is out of bounds")
        start = np.full(step.sets, offset)
        if offset == DYNAMIC:
            operand = next(given)
            step.forbid(operand.poison, "a position is poison")
            step.forbid(operand.bits > last_start, "a position is out of bounds")
            start = np.minimum(operand.bits, last_start).astype(np.int64)
        spread = [len(reach) if other == axis else 1 for other in range(rank)]
        index.append((start[:, None] + reach).reshape(step.sets, *spread))
    return tuple(index)


def _read(step: Step, window: tuple[Array, ...], shape: Sequence[int]) -> Sequence[Sample]:
    return [step.operands[0].map(lambda a: a[window].reshape(step.sets, *shape))]


def _write(step: Step, window: tuple[Array, ...]) -> Sequence[Sample]:
    def overwrite(part: Array, whole: Array) -> Array:
        result = whole.copy()
        result[window] = part.reshape(result[window].shape)
        return result

    return [_join(overwrite, step.operands[:2])]


def _reshaped(step: Step, shape: Sequence[int]) -> Sequence[Sample]:
    return [step.operands[0].map(lambda a: a.reshape(step.sets, *shape))]


@means(vector.SHAPE_CAST, vector.TRANSFER_READ, vector.TRANSFER_WRITE)
def _reshape(step: Step) -> Sequence[Sample]:
    return _reshaped(step, step.op.type.shape)


@means(tensor.COLLAPSE_SHAPE)
def _collapse(step: Step) -> Sequence[Sample]:
    shape = step.operands[0].shape
    return _reshaped(step, [prod(shape[i] for i in axes) for axes in step.op.attr("reassociation")])


@means(tensor.EXPAND_SHAPE)
def _expand(step: Step) -> Sequence[Sample]:
    shape = _sizes(step.op.type.shape, step.operands[1:])
    collapsed = tuple(prod(shape[i] for i in axes) for axes in step.op.attr("reassociation"))
    if collapsed != step.operands[0].shape:
        raise SizeError(f"the sizes {list(shape)} do not expand {list(step.operands[0].shape)}")
    return _reshaped(step, shape)


@means(vector.BITCAST)
def _bitcast(step: Step) -> Sequence[Sample]:
    """Spell the elements out as single bits, lowest first, and read them off again."""
    source, before, after = step.operands[0], step.op.operands[0].type.bits, step.op.type.bits
    shape = (step.sets, *step.op.type.shape, after)
    digits = source.bits[..., None] // 2 ** np.arange(before, dtype=np.uint64) % 2
    bits = (digits.reshape(shape) * 2 ** np.arange(after, dtype=np.uint64)).sum(axis=-1)
    return [Sample(bits, any_along(np.repeat(source.poison.ravel(), before).reshape(shape), -1))]


@means(vector.BROADCAST, tensor.SPLAT)
def _broadcast(step: Step) -> Sequence[Sample]:
    source, shape = step.operands[0], _sizes(step.op.type.shape, step.operands[1:])
    padded = (step.sets, *[1] * (len(shape) - len(source.shape)), *source.shape)
    return [source.map(lambda a: np.broadcast_to(a.reshape(padded), (step.sets, *shape)))]


@means(tensor.EMPTY)
def _empty(step: Step) -> Sequence[Sample]:
    shape = (step.sets, *_sizes(step.op.type.shape, step.operands))
    return [Sample(np.zeros(shape, np.uint64), np.ones(shape, bool))]


@means(tensor.DIM)
def _dim(step: Step) -> Sequence[Sample]:
    source, axis = step.operands
    return [Sample.clean(np.full(step.sets, source.shape[int(axis.bits[0])], np.uint64))]


@means(vector.EXTRACT, tensor.EXTRACT)
def _extract(step: Step) -> Sequence[Sample]:
    whole, *indices = step.operands
    position = step.op.attr("position") or [DYNAMIC] * len(indices)
    return _read(step, _window(step, whole, position, indices), step.op.type.shape)


@means(vector.INSERT)
def _insert(step: Step) -> Sequence[Sample]:
    return _write(
        step, _window(step, step.operands[1], step.op.attr("position"), step.operands[2:])
    )


@means(vector.EXTRACT_STRIDED_SLICE)
def _extract_strided(step: Step) -> Sequence[Sample]:
    window = _window(step, step.operands[0], step.op.attr("offsets"), sizes=step.op.attr("sizes"))
    return _read(step, window, step.op.type.shape)


@means(vector.INSERT_STRIDED_SLICE)
def _insert_strided(step: Step) -> Sequence[Sample]:
    part, whole = step.operands
    sizes = (1,) * (len(whole.shape) - len(part.shape)) + part.shape
    return _write(step, _window(step, whole, step.op.attr("offsets"), sizes=sizes))


@means(tensor.EXTRACT_SLICE, tensor.INSERT_SLICE)
def _slice(step: Step) -> Sequence[Sample]:
    op, inserts = step.op, step.op.kind is tensor.INSERT_SLICE
    whole, *dynamic = step.operands[inserts:]
    offsets = op.attr("offsets")
    sizes = _sizes(op.attr("sizes"), dynamic[offsets.count(DYNAMIC) :])
    window = _window(step, whole, offsets, dynamic, sizes, op.attr("strides"))
    kept = tensor.kept_axes(op.attr("sizes"), op.operands[0].type if inserts else op.type)
    shape = tuple(sizes[axis] for axis in kept)
    if not inserts:
        return _read(step, window, shape)
    if shape != step.operands[0].shape:
        raise SizeError("the slice's run-time sizes are not those of the value inserted")
    return _write(step, window)


@means(tensor.CONCAT)
def _concat(step: Step) -> Sequence[Sample]:
    axis = step.op.attr("dim")
    if len({part.shape[:axis] + part.shape[axis + 1 :] for part in step.operands}) > 1:
        raise SizeError("the operands' run-time sizes differ")
    return [_join(lambda *parts: np.concatenate(parts, axis=1 + axis), step.operands)]


@means(vector.SHUFFLE)
def _shuffle(step: Step) -> Sequence[Sample]:
    mask = np.array(step.op.attr("mask"))
    rows = (step.sets, -1, *step.op.type.shape[1:])
    both = _join(lambda a, b: np.concatenate([a.reshape(rows), b.reshape(rows)], 1), step.operands)
    picked = both.map(lambda a: a[:, mask])
    picked.poison[:, mask < 0] = True
    return [picked]


@means(vector.TRANSPOSE)
def _transpose(step: Step) -> Sequence[Sample]:
    axes = (0, *(1 + axis for axis in step.op.attr("permutation")))
    return [step.operands[0].map(lambda a: a.transpose(axes))]


@means(vector.INTERLEAVE)
def _interleave(step: Step) -> Sequence[Sample]:
    shape = (step.sets, *step.op.type.shape)
    return [_join(lambda a, b: np.stack([a, b], axis=-1).reshape(shape), step.operands)]


@means(vector.DEINTERLEAVE)
def _deinterleave(step: Step) -> Sequence[Sample]:
    source = step.operands[0]
    return [source.map(lambda a: a[..., 0::2]), source.map(lambda a: a[..., 1::2])]


@means(vector.REDUCTION)
def _reduction(step: Step) -> Sequence[Sample]:
    combiner, width = vector.COMBINERS[step.op.attr("kind")], step.op.type.bits
    row = _join(lambda *parts: np.hstack([p.reshape(step.sets, -1) for p in parts]), step.operands)

    def combine(a: Array, b: Array) -> Array:
        numbers = (exact(bits, width, combiner.signed) for bits in (a, b))
        return wrap(TOTAL[combiner](*numbers), width)

    return [Sample(reduce(combine, row.bits.T), any_along(row.poison, 1))]
