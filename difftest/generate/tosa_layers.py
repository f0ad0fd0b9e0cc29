"""Productions for TOSA's products, pools, reductions and `rescale`, and for quantised layers."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil, log2
from typing import Any

import numpy as np

from difftest.generate import derived, operands, ratios
from difftest.generate.builder import ProgramBuilder
from difftest.generate.choices import Choices
from difftest.generate.productions import Productions
from difftest.generate.tosa import parameter
from difftest.generate.tosa_layout import at_rank, mostly_specified, static_integers
from difftest.generate.type_picker import Rejected
from difftest.ir.case import as_signed
from difftest.ir.ops import tosa, tosa_layers
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Value
from difftest.ir.types import I8, I16, I32, Element, Type, integer, tensor
from difftest.reference.values import exact

PRODUCTIONS = Productions("layer")


def _constant(build: ProgramBuilder, numbers: Sequence[int], type_: Type) -> Value:
    with build.outside_subset():
        return operands.literal(build, [n % 2**type_.bits for n in numbers], type_, in_tosa=True)


def _zero_point(build: ProgramBuilder, element: Element, unsigned: bool = False) -> Value:
    choose, number = build.choose, 0
    if element == I8:
        central = choose.between(-20, 20) + 128 * unsigned
        number = choose.pick((0, central, central, -128, operands.number(choose, I8)))
    elif element == I16 and unsigned:
        number = choose.pick((0, 32768, 32768))
    return parameter(build, number % 2**element.bits, element)


def _weights(build: ProgramBuilder, type_: Type) -> Value:
    """Of i32, only as large as keeps a sum of products in range."""
    choose = build.choose
    if build.types.allows(type_) and choose.chance(ratios.WEIGHT_ARGUMENT):
        return operands.fresh(build, type_)
    if not build.types.allows(tensor((8,), type_.element)):
        raise Rejected
    half = 2 ** (min(type_.bits, 12 if type_.bits == 32 else 16) - 1)
    least = -half + (type_.bits == 4 and not choose.chance(ratios.OUTSIDE_TOSA))
    rng = np.random.default_rng(choose.seed())
    noise = rng.integers(least, half, type_.count)
    edges = rng.choice([least, -1, 0, 1, half - 1], type_.count)
    mixed = np.where(rng.random(type_.count) < choose.pick((0, 0.3, 0.3, 1)), edges, noise)
    return _constant(build, mixed.tolist(), type_)


def _bias(build: ProgramBuilder, channels: int, element: Element) -> Value:
    choose = build.choose
    type_ = tensor((choose.pick((channels, channels, channels, 1)),), element)
    if build.types.allows(type_) and choose.chance(ratios.WEIGHT_ARGUMENT / 2):
        return operands.fresh(build, type_)
    most = 2 ** choose.pick((8, 12, 14) if element == I32 else (16, 22, 33))
    numbers = np.random.default_rng(choose.seed()).integers(-most, most, type_.count)
    return _constant(build, numbers.tolist() if choose.chance(0.9) else [0], type_)


def _images(build: ProgramBuilder, x: Value) -> Value:
    choose = build.choose
    height, width, channels = choose.between(1, 5), choose.between(2, 6), choose.between(1, 4)
    return at_rank(build, x, (choose.pick((1, 1, 1, 2)), height, width, channels))


def _window(choose: Choices, images: Type, is_pool: bool) -> dict[str, Any]:
    """A kernel, and padding that lets the stride divide what remains."""
    named: dict[str, Any] = {"kernel": (), "pad": (), "stride": (), "dilation": ()}
    for size in images.shape[1:3]:
        kernel = min(choose.pick((1, 2, 2, 3, 3, 3, 4)), size + 2)
        dilation = 1 if is_pool or kernel > size else choose.pick((1, 1, 1, 2))
        stride, reach = choose.pick((1, 1, 2, 2, 3)), (kernel - 1) * dilation + 1
        sides = range(kernel if is_pool else reach + choose.chance(0.1))
        pads = [(a, b) for a in sides for b in sides if size + a + b >= reach]
        fitting = [pad for pad in pads if (size + sum(pad) - reach) % stride == 0]
        pads = sorted(fitting or pads, key=sum)
        named["kernel"] += (kernel,)
        named["dilation"] += (dilation,)
        named["stride"] += (stride if fitting else 1,)
        named["pad"] += pads[0] if choose.chance(0.35) else choose.pick(pads[:6])
    if is_pool:
        del named["dilation"]
    return named


def _accumulator(x: Value) -> Element:
    return integer(48) if x.type.bits == 16 else I32


@PRODUCTIONS.op(tosa_layers.MATMUL, static_integers(8, 16, 32))
def _matmul(build: ProgramBuilder, x: Value) -> Value:
    choose, element = build.choose, mostly_specified(tosa_layers.MATMUL, build, x).type.element
    depth = choose.pick((1, 2, 3, 4, 5, 7, 8, 9, 16, 17))
    a = at_rank(build, x, (choose.pick((1, 1, 2)), choose.between(1, 4), depth))
    batch, _, depth = a.type.shape
    b = _weights(build, tensor((batch, depth, choose.between(1, 5)), element))
    points = _zero_point(build, element), _zero_point(build, element)
    return build.op(tosa_layers.MATMUL, a, b, *points, to=tensor((), _accumulator(x)))


def _convolution(kind: OpKind, build: ProgramBuilder, x: Value) -> Value:
    choose, images = build.choose, _images(build, mostly_specified(kind, build, x))
    named, inputs = _window(choose, images.type, is_pool=False), images.type.shape[3]
    if kind is tosa_layers.CONV2D:
        outputs = choose.between(1, 4)
        shape = (outputs, *named.pop("kernel"), inputs)
    else:
        shape = (*named.pop("kernel"), inputs, choose.pick((1, 1, 2, 3)))
        outputs = inputs * shape[3]
    is_packed = x.type.bits == 8 and choose.chance(ratios.I4_WEIGHTS)
    weights = _weights(build, tensor(shape, integer(4) if is_packed else I8))
    points = _zero_point(build, x.type.element), _zero_point(build, weights.type.element)
    return build.op(kind, images, weights, _bias(build, outputs, _accumulator(x)), *points, **named)


def _pool(kind: OpKind, build: ProgramBuilder, x: Value) -> Value:
    images = _images(build, mostly_specified(kind, build, x))
    points = [_zero_point(build, x.type.element) for _ in range(kind.arity - 1)]
    if points and build.choose.chance(0.6):
        points[1] = points[0]  # Nothing scales the mean, so two that differ much saturate it.
    return build.op(kind, images, *points, **_window(build.choose, images.type, is_pool=True))


def _reduction(kind: OpKind, build: ProgramBuilder, x: Value) -> Value:
    if not mostly_specified(kind, build, x).type.rank:
        raise Rejected
    axes = [axis for axis, size in enumerate(x.type.shape) if size > 1]
    if not axes or build.choose.chance(ratios.IDLE_OP):
        axes = list(range(x.type.rank))
    return build.op(kind, x, axis=build.choose.pick(axes))


def _magnitudes(build: ProgramBuilder, x: Value, point: Value, signed: bool) -> tuple[float, float]:
    """How far `x` usually is from its zero point, and how far at most."""
    (zero,), bits = build.known[point], x.type.bits
    numbers = exact(build.observe(x).bits, bits, signed).astype(float)
    distances = abs(numbers - (as_signed(zero, bits) if signed else zero))
    return max(np.quantile(distances, 0.9), 1), max(distances.max(), 1)


def _scale(choose: Choices, scale: float, bits: int, least_shift: int, ties: bool) -> list[int]:
    """A multiplier and a shift for about `scale`. With `ties`, many values fall on a half."""
    one = 1 << bits - 2
    multiplier = one + choose.bits(bits - 2)
    if ties:
        multiplier = choose.pick((one, one, one * 3 // 2, 2 * one - 1, choose.between(1, 9)))
    return [multiplier, min(max(ceil(log2(multiplier / scale)), least_shift), 62)]


def _requantise(build: ProgramBuilder, x: Value, element: Element, unsigned: str = "") -> Value:
    """As a quantiser does, it scales the usual values of `x` to about the result's range."""
    choose, sides = build.choose, (unsigned in ("input", "both"), unsigned in ("output", "both"))
    before, after = map(partial(_zero_point, build), (x.type.element, element), sides)
    rounding = choose.weighted(ratios.ROUNDINGS)
    if rounding == "INEXACT_ROUND" and element != I8:
        rounding = "SINGLE_ROUND"  # Among wider results, too many have two right values.
    scale32 = x.type.bits <= 32 and (rounding == "DOUBLE_ROUND" or choose.chance(0.7))
    if rounding == "DOUBLE_ROUND" and not scale32:
        rounding = "SINGLE_ROUND"
    per_channel = bool(x.type.rank) and x.type.shape[-1] <= 8 and choose.chance(0.5)
    usual, most = _magnitudes(build, x, before, not sides[0])
    reach = 2.0 ** (element.bits - 1 if element.bits < 32 else choose.between(12, 28))
    scale = min(reach / usual * choose.pick((1, 1, 1, 0.5, 0.25, 2)), 2**29 / most)
    least_shift = ceil(log2(most)) + 2 if scale32 else 2
    ties = rounding != "INEXACT_ROUND" and choose.chance(ratios.RESCALE_TIES)
    bits, channels = 32 if scale32 else 16, x.type.shape[-1] if per_channel else 1
    scales = [
        _scale(choose, scale / choose.pick((1, 1, 2)), bits, least_shift, ties)
        for _ in range(channels)
    ]
    multipliers, shifts = (
        _constant(build, numbers, tensor((channels,), integer(width)))
        for numbers, width in zip(zip(*scales, strict=True), (bits, 8), strict=True)
    )
    if rounding != "INEXACT_ROUND" and choose.chance(ratios.OUTSIDE_TOSA / 2):
        multipliers = operands.fresh(build, multipliers.type)
    return build.op(
        tosa_layers.RESCALE,
        *(x, multipliers, shifts, before, after),
        to=x.type.with_element(element),
        input_unsigned=sides[0],
        output_unsigned=sides[1],
        per_channel=per_channel,
        rounding_mode=rounding,
        scale32=scale32,
    )


@PRODUCTIONS.op(tosa_layers.RESCALE, static_integers(8, 16, 32, 48))
def _rescale(build: ProgramBuilder, x: Value) -> Value:
    choose, unsigned = build.choose, [""]
    element = choose.pick((I8, I8, I16, I32))
    may_leave = choose.chance(ratios.OUTSIDE_TOSA)
    if x.type.bits <= 16 and (element != I32 or may_leave):
        unsigned.append("input")
    if element != I32 and (x.type.bits <= 16 or may_leave):
        unsigned.append("both" if may_leave and x.type.bits <= 16 else "output")
    return _requantise(build, x, element, choose.pick(unsigned))


def _activation(build: ProgramBuilder, x: Value) -> Value:
    """A ReLU, perhaps with a ceiling, or a table."""
    choose, half = build.choose, 1 << x.type.bits - 1
    if build.has(tosa.TABLE) and choose.chance(0.3):
        looked_up = derived.table(tosa.TABLE, build, x)
        return looked_up if x.type.bits == 8 else _requantise(build, looked_up, I16)
    low = choose.pick((-half // 2, -choose.below(128), 0))
    high = choose.pick((half - 1, half // 2 + choose.below(64)))
    return build.op(tosa.CLAMP, x, min_val=low, max_val=high) if build.has(tosa.CLAMP) else x


def _layer(
    product: Callable[[ProgramBuilder, Value], Value], build: ProgramBuilder, x: Value
) -> Value:
    """Sums of products, scaled back to the input's type; then often an activation and a pool."""
    choose, sums = build.choose, product(build, x)
    if sums.type.rank == 3 and sums.type.bits == 32 and build.has(tosa.ADD) and choose.chance(0.6):
        columns = sums.type.shape[2]
        bias = np.random.default_rng(choose.seed()).integers(-4096, 4096, columns).tolist()
        sums = build.op(tosa.ADD, sums, _constant(build, bias, tensor((1, 1, columns), I32)))
    made = _requantise(build, sums, x.type.element)
    if choose.chance(0.6):
        made = _activation(build, made)
    pools = list(filter(build.has, (tosa_layers.MAX_POOL2D, tosa_layers.AVG_POOL2D)))
    if made.type.rank == 4 and pools and choose.chance(0.45):
        made = _pool(choose.pick(pools), build, made)
    return made


@PRODUCTIONS.idiom(static_integers(8, 16))
def convolution_layer(build: ProgramBuilder, x: Value) -> Value:
    kind = build.choose.pick((tosa_layers.CONV2D, tosa_layers.CONV2D, tosa_layers.DEPTHWISE_CONV2D))
    return _layer(partial(_convolution, kind), build, x)


@PRODUCTIONS.idiom(static_integers(8, 16))
def dense_layer(build: ProgramBuilder, x: Value) -> Value:
    return _layer(_matmul, build, x)


@PRODUCTIONS.idiom(static_integers(8, 16))
def residual_sum(build: ProgramBuilder, x: Value) -> Value:
    """Two activations meet at a common scale in i32."""
    other = operands.second_operand(build, x, in_tosa=True)
    total = build.op(tosa.ADD, *(_requantise(build, each, I32) for each in (x, other)))
    return _requantise(build, total, x.type.element)


for _make, _kind, _widths in (
    (_convolution, tosa_layers.CONV2D, (8, 16, 32)),
    (_convolution, tosa_layers.DEPTHWISE_CONV2D, (8, 16, 32)),
    (_pool, tosa_layers.AVG_POOL2D, (8, 16)),
    (_pool, tosa_layers.MAX_POOL2D, (8, 16, 32)),
    (_reduction, tosa_layers.REDUCE_SUM, (16, 32)),
    (_reduction, tosa_layers.REDUCE_PRODUCT, (8, 16, 32)),
    (_reduction, tosa_layers.REDUCE_MAX, (8, 16, 32)),
    (_reduction, tosa_layers.REDUCE_MIN, (8, 16, 32)),
    (_reduction, tosa_layers.REDUCE_ALL, (1,)),
    (_reduction, tosa_layers.REDUCE_ANY, (1,)),
    (_reduction, tosa_layers.ARGMAX, (8, 16, 32)),
):
    PRODUCTIONS.op(_kind, static_integers(*_widths))(partial(_make, _kind))
