"""The meaning of TOSA's products, pools, reductions and `rescale`.

A sum is taken in the specification's order, and each partial sum must fit the accumulator.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import product

import numpy as np

from difftest.ir.ops import tosa_layers
from difftest.ir.ops.kind import OpKind
from difftest.reference.values import Exact, OpCall, Sample, fits, means, wrap


def _computes(*kinds: OpKind) -> Callable[[Callable[[OpCall], Exact]], None]:
    """No REQUIRE can be said to hold of poison, so it makes these ops undefined."""

    def register(compute: Callable[[OpCall], Exact]) -> None:
        @means(*kinds)
        def meaning(call: OpCall) -> Sequence[Sample]:
            for operand in call.operands:
                call.forbid(operand.poison, "an operand is poison")
            return [Sample.clean(wrap(compute(call), call.op.type.bits))]

    return register


def _spread(parameter: Exact, rank: int) -> Exact:
    """A list for each input set, along the last of `rank` axes."""
    return parameter.reshape(len(parameter), *[1] * (rank - 1), parameter.shape[1])


def _centred(call: OpCall, position: int, zero_point: int, signed: bool = True) -> Exact:
    number, point = (call.number(at, signed=signed) for at in (position, zero_point))
    return number - point.reshape(call.sets, *[1] * (number.ndim - 1))


def _sum(call: OpCall, terms: Iterable[Exact], bits: int) -> Exact:
    total = np.zeros((), np.int64)
    for term in terms:
        total = total + term
        call.forbid(~fits(total, bits, signed=True), "the accumulator overflows")
    return total


def _scaled(call: OpCall, number: Exact, multiplier: Exact, shift: Exact, twice: bool) -> Exact:
    """The specification's apply_scale, on Python's integers, with a shift from 2 to 62."""
    half = 2 ** (shift - 1)
    if twice:
        half = half + np.where(shift > 31, np.where(number >= 0, 2**30, -(2**30)), 0)
    scaled: Exact = (number * multiplier + half) // 2**shift
    call.forbid(~fits(scaled, 32, signed=True), "the scaled value does not fit in i32")
    return scaled


def _inexact_range(scaled: Exact, shift: Exact, zero_point: Exact) -> tuple[Exact, Exact]:
    """What INEXACT_ROUND may give for `scaled / 2**shift`: a half and four f32 roundings off."""
    centre, one = scaled + zero_point * 2**shift, 2 ** (shift + 24)
    error = one // 2 + 3 * abs(scaled) + abs(centre)
    return -((error - centre * 2**24) // one), (centre * 2**24 + error) // one


@_computes(tosa_layers.RESCALE)
def _rescale(call: OpCall) -> Exact:
    op, signed = call.op, not call.op.attr("output_unsigned")
    number = _centred(call, 0, 3, signed=not op.attr("input_unsigned")).astype(object)
    if not op.type.rank:
        number = number[:, None]
    multiplier, shift, zero_point = (
        _spread(call.number(at, signed=signed or at < 4), number.ndim - 1).astype(object)
        for at in (1, 2, 4)
    )
    call.forbid(multiplier < 0, "a multiplier is negative")
    call.forbid((shift < 2) | (shift > 62), "a shift is not from 2 to 62")
    shift = np.clip(shift, 2, 62)
    if op.attr("scale32"):
        half = 2 ** (shift - 1)
        call.forbid((number < -half) | (number >= half), "a value has more bits than its shift")
    rounding = op.attr("rounding_mode")
    result = _scaled(call, number, multiplier, shift, rounding == "DOUBLE_ROUND") + zero_point
    call.forbid(~fits(result, 32, signed=True), "adding the zero point overflows")
    least = -(2 ** (op.type.bits - 1)) if signed else 0
    limits = least, least + 2**op.type.bits - 1
    if rounding == "INEXACT_ROUND":
        ends = _inexact_range(number * multiplier, shift, zero_point)
        low, high = (np.clip(end, *limits) for end in ends)
        call.forbid(low != high, "INEXACT_ROUND allows more than one result")
    return np.reshape(np.clip(result, *limits), (call.sets, *op.type.shape))


@_computes(tosa_layers.MATMUL)
def _matmul(call: OpCall) -> Exact:
    a, b = _centred(call, 0, 2), _centred(call, 1, 3)
    terms = (a[..., :, k, None] * b[..., None, k, :] for k in range(a.shape[-1]))
    return _sum(call, terms, call.op.type.bits)


def _taps(
    call: OpCall, images: Exact, kernel: Sequence[int], outside: int = 0
) -> Iterator[tuple[int, int, Exact]]:
    """For each place in the kernel, row by row, the pixel that each window has there."""
    op = call.op
    stride, dilation, pad = op.attr("stride"), op.attr("dilation") or (1, 1), op.attr("pad")
    for tap in product(*map(range, kernel)):
        pixels = images
        for axis in range(2):
            at = np.arange(op.type.shape[1 + axis]) * stride[axis]
            at += tap[axis] * dilation[axis] - pad[2 * axis]
            inside = (at >= 0) & (at < images.shape[2 + axis])
            taken = pixels.take(at, axis=2 + axis, mode="clip")
            pixels = np.where(inside.reshape(-1, *[1] * (2 - axis)), taken, outside)
        yield tap[0], tap[1], pixels


def _with_bias(call: OpCall, terms: Iterable[Exact]) -> Exact:
    bits = call.op.type.bits
    return _sum(call, [_sum(call, terms, bits), _spread(call.number(2, signed=True), 4)], bits)


@_computes(tosa_layers.CONV2D)
def _conv2d(call: OpCall) -> Exact:
    weights = _centred(call, 1, 4)
    terms = (
        pixels[..., channel, None] * _spread(weights[:, :, y, x, channel], 4)
        for y, x, pixels in _taps(call, _centred(call, 0, 3), weights.shape[2:4])
        for channel in range(weights.shape[4])
    )
    return _with_bias(call, terms)


@_computes(tosa_layers.DEPTHWISE_CONV2D)
def _depthwise_conv2d(call: OpCall) -> Exact:
    weights = _centred(call, 1, 4)
    each, channels = weights.shape[4], call.op.type.shape[3]
    terms = (
        pixels.repeat(each, axis=-1) * weights[:, y, x].reshape(call.sets, 1, 1, 1, channels)
        for y, x, pixels in _taps(call, _centred(call, 0, 3), weights.shape[1:3])
    )
    return _with_bias(call, terms)


@_computes(tosa_layers.AVG_POOL2D)
def _avg_pool2d(call: OpCall) -> Exact:
    """It divides by the number of pixels that are not padding, through a 31-bit reciprocal."""
    images, kernel = _centred(call, 0, 1), call.op.attr("kernel")
    total = _sum(call, (pixels for *_, pixels in _taps(call, images, kernel)), 32)
    ones = np.ones((1, 1, *images.shape[2:4], 1), np.int64)
    count = np.sum([pixels for *_, pixels in _taps(call, ones, kernel)], axis=0).astype(object)
    bits = np.frompyfunc(int.bit_length, 1, 1)(count - 1)
    mean = _scaled(call, total, (2**30 + 1) * 2**bits // count, 30 + bits, twice=False)
    half = 2 ** (call.op.type.bits - 1)
    return np.asarray(np.clip(mean + _spread(call.number(2, signed=True), 4), -half, half - 1))


@_computes(tosa_layers.MAX_POOL2D)
def _max_pool2d(call: OpCall) -> Exact:
    least = -(2 ** (call.op.type.bits - 1))
    taps = _taps(call, call.number(0, signed=True), call.op.attr("kernel"), outside=least)
    return reduce(np.maximum, (pixels for *_, pixels in taps))


def _layers(call: OpCall) -> list[Exact]:
    """The operand, cut across the axis. True is 1."""
    number, axis = call.number(0, signed=call.op.type.bits > 1), 1 + call.op.attr("axis")
    return np.split(number, number.shape[axis], axis)


@_computes(tosa_layers.REDUCE_SUM)
def _reduce_sum(call: OpCall) -> Exact:
    return _sum(call, _layers(call), call.op.type.bits)


@_computes(tosa_layers.REDUCE_PRODUCT)
def _reduce_product(call: OpCall) -> Exact:
    """MLIR alone gives it a meaning on integers, in which it wraps."""
    return reduce(lambda a, b: a * b % 2**call.op.type.bits, _layers(call))


@_computes(tosa_layers.REDUCE_MAX, tosa_layers.REDUCE_ANY)
def _reduce_max(call: OpCall) -> Exact:
    return reduce(np.maximum, _layers(call))


@_computes(tosa_layers.REDUCE_MIN, tosa_layers.REDUCE_ALL)
def _reduce_min(call: OpCall) -> Exact:
    return reduce(np.minimum, _layers(call))


@_computes(tosa_layers.ARGMAX)
def _argmax(call: OpCall) -> Exact:
    """The first of the greatest."""
    return np.asarray(call.number(0, signed=True).argmax(axis=1 + call.op.attr("axis")))
