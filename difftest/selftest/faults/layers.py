"""Faults in the padding, zero points and rounding of quantised layers."""

from difftest.ir.builder import Builder
from difftest.ir.ops import tensor, tosa_layers, tosa_layout
from difftest.ir.ops.linalg_named import FORMULAS
from difftest.ir.program import Op, Value
from difftest.selftest.plant import ahead_of

_CONVOLUTIONS = tosa_layers.CONV2D, tosa_layers.DEPTHWISE_CONV2D
_QUANTISED = [kind for kind, formula in FORMULAS.items() if formula.zero_points]


def swap_the_sides(op: Op, build: Builder) -> Value | None:
    """tensor.pad puts its low padding after the elements, and its high padding before them."""
    if op.operands[1:]:
        return None
    return build.copy(op.with_attrs(low=op.attr("high"), high=op.attr("low")))[0]


def _padded_first(op: Op, build: Builder, filler: Value) -> Value:
    images, *others = op.operands
    padded = build.op(tosa_layout.PAD, images, filler, padding=(0, 0, *op.attr("pad"), 0, 0))
    return build.copy(op._replace(operands=(padded, *others)).with_attrs(pad=(0, 0, 0, 0)))[0]


def pad_with_zero(op: Op, build: Builder) -> Value | None:
    """A TOSA convolution pads with 0, and not with its input's zero point."""
    return _padded_first(op, build, build.like(0, op.operands[3])) if any(op.attr("pad")) else None


def count_the_padding(op: Op, build: Builder) -> Value | None:
    """tosa.avg_pool2d divides by the whole window's size, even where part of it is padding."""
    return _padded_first(op, build, op.operands[1]) if any(op.attr("pad")) else None


def ignore_the_last_zero_point(op: Op, build: Builder) -> Value:
    """A TOSA matmul or convolution ignores the zero point of its weights."""
    *others, point = op.operands
    return build.copy(op._replace(operands=(*others, build.like(0, point))))[0]


def swap_zero_points(op: Op, build: Builder) -> Value | None:
    """A quantised linalg op subtracts each input's zero point from the other input."""
    x, y, x_point, y_point, start = op.operands
    return build.copy(op._replace(operands=(x, y, y_point, x_point, start)))[0]


def round_once(op: Op, build: Builder) -> Value:
    """tosa.rescale rounds once where DOUBLE_ROUND asks for twice."""
    return build.copy(op.with_attrs(rounding_mode="SINGLE_ROUND"))[0]


FAULTS = (
    ahead_of("pad-sides-swapped", "lower-linalg", swap_the_sides, tensor.PAD),
    ahead_of("window-padded-with-zero", "lower-tosa", pad_with_zero, *_CONVOLUTIONS),
    ahead_of("average-counts-padding", "lower-tosa", count_the_padding, tosa_layers.AVG_POOL2D),
    ahead_of(
        "weight-zero-point-lost",
        "lower-tosa",
        ignore_the_last_zero_point,
        tosa_layers.MATMUL,
        *_CONVOLUTIONS,
    ),
    ahead_of("zero-points-swapped", "lower-linalg", swap_zero_points, *_QUANTISED),
    ahead_of("rescale-rounds-once", "lower-tosa", round_once, tosa_layers.RESCALE),
)
