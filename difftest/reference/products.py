"""The meaning of matrix products, convolutions, pools and vector contractions.

Axes are named by letters here, apart from the declarations' maps, by which the passes lower.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from difftest.ir.ops import LANGUAGE, arith, contraction, vector
from difftest.ir.ops.kind import OpKind
from difftest.reference.arith import identity_of
from difftest.reference.nests import Array, joined, require_few
from difftest.reference.values import OpCall, Sample, SizeError, means

_PRODUCTS = {
    "dot": ("k", "k", ""),
    "matvec": ("ik", "k", "i"),
    "vecmat": ("k", "kj", "j"),
    "batch_matvec": ("bik", "bk", "bi"),
    "batch_vecmat": ("bk", "bkj", "bj"),
    "quantized_matmul": ("ik", "kj", "ij"),
    "quantized_batch_matmul": ("bik", "bkj", "bij"),
    "mmt4d": ("IKik", "JKjk", "IJij"),
    "batch_mmt4d": ("bIKik", "bJKjk", "bIJij"),
}
_POOLS = {
    "sum": arith.ADDI,
    "max": arith.MAXSI,
    "min": arith.MINSI,
    "max_unsigned": arith.MAXUI,
    "min_unsigned": arith.MINUI,
}
_CONVOLUTION = re.compile(r"linalg\.(depthwise_)?conv_2d(?:_([a-z]+)_([a-z]+))?(?:_q)?")
_POOL = re.compile(r"linalg\.pooling_([a-z]+)_(\w+)")


class _Named(NamedTuple):
    sample: Sample
    axes: str


def _widened(call: OpCall, position: int, signed: bool) -> Sample:
    """As 64 bits. Only the result's width of them counts, so this also truncates."""
    bits, poison = call.operands[position]
    sign = np.uint64(signed << call.op.operands[position].type.bits - 1)
    return Sample(((bits ^ sign) - sign) & np.uint64(2**call.op.type.bits - 1), poison)


def _factor(call: OpCall, position: int) -> Sample:
    """An input of a linalg op, less its zero point if the op has those."""
    x = _widened(call, position, call.op.attr("cast") != "cast_unsigned")
    if len(call.operands) < 5:
        return x
    zero = _widened(call, position + 2, True).map(lambda a: a.reshape(-1, *[1] * len(x.shape)))
    return Sample(x.bits - zero.bits, x.poison | zero.poison)


def _join_products(
    call: OpCall,
    factors: Sequence[_Named],
    start: _Named,
    combiner: OpKind,
    mask: _Named | None = None,
) -> Sequence[Sample]:
    """Multiply the factors, and join to `start` along the axes that it lacks."""
    sizes: dict[str, int] = {}
    for sample, axes in (start, *factors):
        for axis, size in zip(axes, sample.shape, strict=True):
            if sizes.setdefault(axis, size) != size:
                raise SizeError("the operands' run-time sizes differ")
    require_few(list(sizes.values()))

    def aligned(array: Array, axes: str) -> Array:
        order = [1 + axes.index(axis) for axis in sizes if axis in axes]
        shape = [size if axis in axes else 1 for axis, size in sizes.items()]
        return array.transpose(0, *order).reshape(call.sets, *shape)

    bits, poison = np.ones((), np.uint64), np.zeros((), bool)
    for sample, axes in factors:
        bits, poison = bits * aligned(sample.bits, axes), poison | aligned(sample.poison, axes)
    width, summed = call.op.type.bits, tuple(range(1 + len(start.axes), 1 + len(sizes)))
    if mask:
        active = aligned(mask.sample.bits, mask.axes) == 1
        bits, poison = np.where(active, bits, identity_of(combiner, width)), poison & active
    total = joined(
        combiner,
        width,
        lambda ufunc, first, terms: ufunc(first, ufunc.reduce(terms, summed)),
        start.sample.bits,
        bits & np.uint64(2**width - 1),
    )
    return [Sample(total, start.sample.poison | poison.any(axis=summed))]


def _sum(call: OpCall) -> OpKind:
    """linalg adds i1 by `or`."""
    return arith.ORI if call.op.type.bits == 1 else arith.ADDI


def _mapped_axes(call: OpCall) -> list[str]:
    return ["".join(chr(ord("a") + n) for n in m.picks) for m in call.op.attr("indexing_maps")]


def _kinds(pattern: re.Pattern[str]) -> list[OpKind]:
    return [kind for name, kind in LANGUAGE.items() if pattern.fullmatch(name)]


@means(*(LANGUAGE[f"linalg.{name}"] for name in _PRODUCTS))
@means(*_kinds(re.compile(r"linalg\.(matmul|batch_matmul|batch_reduce_matmul|contract)")))
def _product(call: OpCall) -> Sequence[Sample]:
    *axes, kept = _PRODUCTS.get(call.op.kind.name.removeprefix("linalg.")) or _mapped_axes(call)
    factors = [_Named(_factor(call, position), axes[position]) for position in (0, 1)]
    return _join_products(call, factors, _Named(call.operands[-1], kept), _sum(call))


def _windows(call: OpCall, image: _Named, window: Sequence[int], result_axes: str) -> _Named:
    """For each position of the result, the part of the image under it, along new axes y and x."""
    strides, dilations = (call.op.attr(name) or (1, 1) for name in ("strides", "dilations"))
    sample = image.sample
    for letter, size, stride, dilation in zip("hw", window, strides, dilations, strict=True):
        axis, span = 1 + image.axes.index(letter), (size - 1) * dilation + 1
        starts = np.arange(call.operands[-1].shape[result_axes.index(letter)]) * stride
        if starts[-1] + span > sample.bits.shape[axis]:
            raise SizeError("a window reaches outside the image")
        views: list[Array] = [sliding_window_view(field, span, axis) for field in sample]
        sample = Sample(*(view[..., ::dilation].take(starts, axis) for view in views))
    return _Named(sample, image.axes + "yx")


@means(*_kinds(_CONVOLUTION))
def _convolution(call: OpCall) -> Sequence[Sample]:
    """The op's name spells the axes of its image and its filter."""
    match = _CONVOLUTION.fullmatch(call.op.kind.name)
    assert match
    depthwise, axes, filter_axes = match[1], match[2] or "hw", match[3] or "hw"
    kept = axes + "m" * ("m" in filter_axes) if depthwise else axes.replace("c", "f")
    weights = _Named(_factor(call, 1), filter_axes.replace("hw", "yx"))
    window = [weights.sample.shape[weights.axes.index(axis)] for axis in "yx"]
    image = _windows(call, _Named(_factor(call, 0), axes), window, kept)
    return _join_products(call, [image, weights], _Named(call.operands[-1], kept), _sum(call))


@means(*_kinds(_POOL))
def _pool(call: OpCall) -> Sequence[Sample]:
    match = _POOL.fullmatch(call.op.kind.name)
    assert match
    axes, how = match.groups()
    image = _Named(_widened(call, 0, signed="unsigned" not in how), axes)
    windows = _windows(call, image, call.operands[1].shape, axes)
    combiner = _sum(call) if how == "sum" else _POOLS[how]
    return _join_products(call, [windows], _Named(call.operands[2], axes), combiner)


def contract(call: OpCall, mask: Sample | None = None) -> Sequence[Sample]:
    *axes, kept = _mapped_axes(call)
    factors = [_Named(_widened(call, position, True), axes[position]) for position in (0, 1)]
    combiner = vector.COMBINERS[call.op.attr("kind")]
    lanes = mask and _Named(mask, "".join(sorted({*"".join(axes)})))
    return _join_products(call, factors, _Named(call.operands[2], kept), combiner, lanes)


means(contraction.CONTRACT)(contract)


@means(contraction.OUTERPRODUCT)
def _outerproduct(call: OpCall) -> Sequence[Sample]:
    first, second, *start = call.operands
    axes = "ij"[: call.op.type.rank]
    factors = [_Named(first, "i"), _Named(second, axes[1:])]
    if start:
        combiner = vector.COMBINERS[call.op.attr("kind")]
        return _join_products(call, factors, _Named(start[0], axes), combiner)
    zeros = Sample.clean(np.zeros((call.sets, *call.op.type.shape), np.uint64))
    return _join_products(call, factors, _Named(zeros, axes), arith.ADDI)
