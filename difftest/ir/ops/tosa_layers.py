"""The TOSA ops that quantised layers are made of: products, pools, reductions and `rescale`.

Images are [batch, height, width, channels]. `pad` is [top, bottom, left, right].
"""

from collections.abc import Callable, Mapping, Sequence
from math import prod
from typing import Any

from difftest.ir import limits
from difftest.ir.ops.kind import Named, OpKind, Signature, Types, require, written
from difftest.ir.ops.tosa_layout import (
    INTEGERS,
    declare,
    rebuild_axis,
    require_axis,
    require_rank,
    require_static,
)
from difftest.ir.program import Op, Value
from difftest.ir.types import I1, I8, I16, I32, Type, tensor

Constants = Mapping[Value, tuple[int, ...]]

ROUNDINGS = ("SINGLE_ROUND", "DOUBLE_ROUND", "INEXACT_ROUND")
_PRODUCTS, _NARROW = ((8, 32), (16, 48)), INTEGERS[:2]


def _require_widths(what: str, type_: Type, widths: Sequence[int]) -> None:
    require_static(type_)
    allowed = type_.element.kind == "int" and type_.bits in widths
    names = " or ".join(f"i{bits}" for bits in widths)
    require(allowed, f"{what} must be {names}, not {type_.element}")


def _require_zero_points(points: Types, *of: Type) -> None:
    for point, type_ in zip(points, of, strict=True):
        expected = tensor((1,), type_.element)
        require(point is expected, f"the zero point of {type_} must be {expected}, not {point}")


def _check_zero_points(op: Op, constants: Constants) -> None:
    for point, side in zip(op.operands[-2:], ("input", "output"), strict=True):
        (value,), bits = constants[point], point.type.bits
        if bits == 16 and op.attr(f"{side}_unsigned"):
            require(value in (0, 32768), "an unsigned i16 has a zero point of 0 or 32768")
        else:
            require(bits == 8 or not value, "only i8 may have zero points")


def _rescale(operands: Types, result: Type | None, named: Named) -> Types:
    (source, multiplier, shift, *points), result = operands, written(result)
    _require_widths("the input", source, (8, 16) if named["input_unsigned"] else (8, 16, 32, 48))
    _require_widths("the result", result, (8, 16) if named["output_unsigned"] else (8, 16, 32))
    _require_zero_points(points, source, result)
    require(source.rank or not named["per_channel"], f"{source} has no channels")
    channels = source.shape[-1:] if named["per_channel"] else (1,)
    expected = tensor(channels, I32 if named["scale32"] else I16), tensor(channels, I8)
    require((multiplier, shift) == expected, f"the multiplier and shift must be {list(expected)}")
    rounding = named["rounding_mode"]
    require(rounding in ROUNDINGS, f"there is no rounding_mode {rounding}")
    require(named["scale32"] or rounding != "DOUBLE_ROUND", "DOUBLE_ROUND needs scale32")
    require(not named["scale32"] or source.bits <= 32, "i48 cannot be scaled with scale32")
    return (source.with_element(result.element),)


def _rebuild_rescale(op: Op, wanted: Type) -> tuple[Op, Type]:
    multiplier = op.operands[1].type
    per_channel = op.attr("per_channel") and op.operands[0].type.shape[-1:] == multiplier.shape
    return op.with_attrs(per_channel=per_channel, scale32=multiplier.bits == 32), wanted


def _affordable(result: Type, terms: int) -> Types:
    """Each element of the result combines this many terms."""
    most = limits.MAX_POINTS
    require(result.count * terms <= most, f"it is over the limit of {most} terms in all")
    return (result,)


def _matmul(operands: Types, result: Type | None, _: Named) -> Types:
    (a, b, *points), result = operands, written(result)
    _require_widths("an operand", a, (8, 16, 32))
    _require_widths("the other operand", b, (a.bits,))
    _require_widths("the result", result, (32, 48) if a.bits == 16 else (32,))
    _require_zero_points(points, a, b)
    require_rank(3, a, b)
    require((a.shape[0], a.shape[2]) == b.shape[:2], f"{a} and {b} cannot be multiplied")
    return _affordable(result.with_shape((*a.shape[:2], b.shape[2])), a.shape[2])


def _spans(source: Type, kernel: Sequence[int], named: Named) -> list[int]:
    """How far the window can move down, and across."""
    pad, stride, dilation = named["pad"], named["stride"], named.get("dilation", (1, 1))
    require_rank(4, source)
    complete = len(pad) == 4 and len(kernel) == len(stride) == len(dilation) == 2
    require(complete, "pad has 4 entries, and a kernel, stride or dilation has 2")
    require(min(pad) >= 0, "the padding must not be negative")
    require(min(*kernel, *stride, *dilation) >= 1, "a kernel, stride or dilation is below 1")
    require(max(*pad, *kernel, *stride, *dilation) < 2**15, "a window's sizes must be below 32768")
    padded = (source.shape[1] + pad[0] + pad[1], source.shape[2] + pad[2] + pad[3])
    count, most = source.shape[0] * prod(padded) * source.shape[3], limits.MAX_ELEMENTS
    require(count <= most, f"the padded input is over the limit of {most} elements")
    return [padded[axis] - 1 - (kernel[axis] - 1) * dilation[axis] for axis in range(2)]


def _windows(source: Type, kernel: Sequence[int], named: Named) -> tuple[int, ...]:
    """The result's batch size, height and width."""
    moves = list(zip(_spans(source, kernel, named), named["stride"], strict=True))
    for span, stride in moves:
        require(span >= 0, "the window is larger than the padded input")
        require(span % stride == 0, f"the stride {stride} does not divide the distance {span}")
    return (source.shape[0], *(span // stride + 1 for span, stride in moves))


def _convolution(depthwise: bool) -> Signature:
    def signature(operands: Types, _: Type | None, named: Named) -> Types:
        source, weights, bias, *points = operands
        _require_widths("the input", source, (8, 16, 32))
        _require_widths("the weights", weights, [n for n in (4, 8, 16, 32) if n <= source.bits])
        _require_widths("the bias", bias, (48 if source.bits == 16 else 32,))
        _require_zero_points(points, source, weights)
        require_rank(4, source, weights)
        if depthwise:
            *kernel, inputs, each = weights.shape
            outputs = inputs * each
        else:
            outputs, *kernel, inputs = weights.shape
        require(source.shape[3] == inputs, f"{source} and {weights} differ in channels")
        require(bias.shape in ((1,), (outputs,)), f"{bias} is no bias for {outputs} channels")
        result = bias.with_shape((*_windows(source, kernel, named), outputs))
        return _affordable(result, weights.count // outputs)

    return signature


def _pool(operands: Types, _: Type | None, named: Named) -> Types:
    (source, *points), kernel = operands, named["kernel"]
    _require_widths("the input", source, (8, 16) if points else (8, 16, 32))
    _require_zero_points(points, *[source] * len(points))
    sizes = _windows(source, kernel, named)
    overlaps = all(size < kernel[at // 2] for at, size in enumerate(named["pad"]))
    require(overlaps, "the padding must be smaller than the kernel")
    return _affordable(source.with_shape((*sizes, source.shape[3])), prod(kernel))


def _rebuild_window(axes: slice | None) -> Callable[[Op, Type], tuple[Op, Type]]:
    """`axes` are the weights' that make the kernel. An axis that no longer fits becomes plain."""

    def rebuild(op: Op, wanted: Type) -> tuple[Op, Type]:
        source, named = op.operands[0].type, dict(op.attrs)
        require_rank(4, source)
        if axes is None:
            named["kernel"] = kernel = tuple(map(min, named["kernel"], source.shape[1:3]))
            named["pad"] = tuple(min(n, kernel[at // 2] - 1) for at, n in enumerate(named["pad"]))
        else:
            kernel = op.operands[1].type.shape[axes]
        fits = [
            span >= 0 and span % stride == 0
            for span, stride in zip(_spans(source, kernel, named), named["stride"], strict=True)
        ]
        for name in named.keys() & {"stride", "dilation"}:
            named[name] = tuple(n if keep else 1 for n, keep in zip(named[name], fits, strict=True))
        return op.with_attrs(**named), wanted

    return rebuild


def _reduction(operands: Types, _: Type | None, named: Named) -> Types:
    (source,), axis = operands, named["axis"]
    _require_widths("the input", source, (8, 16, 32))
    require_axis(source, axis)
    return (source.with_shape((*source.shape[:axis], 1, *source.shape[axis + 1 :])),)


def _logical_reduction(operands: Types, result: Type | None, named: Named) -> Types:
    _require_widths("the input", operands[0], (1,))
    return (_reduction([operands[0].with_element(I8)], result, named)[0].with_element(I1),)


def _argmax(operands: Types, result: Type | None, named: Named) -> Types:
    shape, axis = _reduction(operands, result, named)[0].shape, named["axis"]
    return (tensor(shape[:axis] + shape[axis + 1 :], I32),)


def _along_an_axis(name: str, signature: Signature, widths: Any, dropped: int = 0) -> OpKind:
    axis = {"attributes": ("axis",), "attribute_types": {"axis": "i32"}}
    return declare(name, signature, 1, widths, layer=True, rebuild=rebuild_axis(dropped), **axis)


def _with_zero_points(
    name: str, signature: Signature, arity: int, widths: Any, **traits: Any
) -> OpKind:
    """They are the last two operands."""
    traits["roles"] = dict.fromkeys((arity - 2, arity - 1), "parameter")
    return declare(
        name, signature, arity, widths, layer=True, check_constants=_check_zero_points, **traits
    )


_CONVOLUTION, _POOL = ("dilation", "pad", "stride"), ("kernel", "pad", "stride")

RESCALE = _with_zero_points(
    "rescale",
    _rescale,
    5,
    tuple((before, after) for before in (8, 16, 32, 48) for after in (8, 16, 32)),
    attributes=("input_unsigned", "output_unsigned", "per_channel", "rounding_mode", "scale32"),
    rebuild=_rebuild_rescale,
)
"""Operands: the input, the multipliers, the shifts and the zero points."""
MATMUL = _with_zero_points("matmul", _matmul, 4, _PRODUCTS)
CONV2D = _with_zero_points(
    "conv2d",
    _convolution(depthwise=False),
    5,
    _PRODUCTS,
    attributes=_CONVOLUTION,
    rebuild=_rebuild_window(slice(1, 3)),
)
"""The weights are [output channels, height, width, input channels]."""
DEPTHWISE_CONV2D = _with_zero_points(
    "depthwise_conv2d",
    _convolution(depthwise=True),
    5,
    _PRODUCTS,
    attributes=_CONVOLUTION,
    rebuild=_rebuild_window(slice(0, 2)),
)
"""The weights are [height, width, input channels, output channels for each]."""
AVG_POOL2D = _with_zero_points(
    "avg_pool2d", _pool, 3, _NARROW, attributes=_POOL, rebuild=_rebuild_window(None)
)
MAX_POOL2D = declare(
    "max_pool2d", _pool, 1, _NARROW, attributes=_POOL, layer=True, rebuild=_rebuild_window(None)
)

REDUCE_SUM = _along_an_axis("reduce_sum", _reduction, ((32, 32),))
REDUCE_PRODUCT = _along_an_axis("reduce_product", _reduction, ())
"""The specification has it only for floats."""
REDUCE_MAX = _along_an_axis("reduce_max", _reduction, INTEGERS)
REDUCE_MIN = _along_an_axis("reduce_min", _reduction, INTEGERS)
REDUCE_ALL = _along_an_axis("reduce_all", _logical_reduction, ((1, 1),))
REDUCE_ANY = _along_an_axis("reduce_any", _logical_reduction, ((1, 1),))
ARGMAX = _along_an_axis("argmax", _argmax, ((8, 32), (16, 32)), dropped=1)
