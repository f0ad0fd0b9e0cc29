"""TOSA's elementwise ops become arith ops, and its layers nests. Tables and moving ops stay."""

from collections.abc import Callable, Sequence
from functools import partial
from math import prod
from typing import Any

from difftest.ir import limits
from difftest.ir.builder import Builder
from difftest.ir.case import as_signed
from difftest.ir.ops import arith, tensor, tosa, vector
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op, Program, Value
from difftest.ir.types import INDEX, Type, scalar
from difftest.passes.lower_tosa_layers import RULES, saturate
from difftest.passes.rewrite import lowering, rewrite

_SAME_AS = {
    tosa.ADD: arith.ADDI,
    tosa.SUB: arith.SUBI,
    tosa.INTDIV: arith.DIVSI,
    tosa.MINIMUM: arith.MINSI,
    tosa.MAXIMUM: arith.MAXSI,
    tosa.ABS: arith.ABSI,
    tosa.CLZ: arith.CTLZ,
    tosa.SELECT: arith.SELECT,
    tosa.BITWISE_AND: arith.ANDI,
    tosa.BITWISE_OR: arith.ORI,
    tosa.BITWISE_XOR: arith.XORI,
    tosa.LOGICAL_AND: arith.ANDI,
    tosa.LOGICAL_OR: arith.ORI,
    tosa.LOGICAL_XOR: arith.XORI,
    tosa.LOGICAL_LEFT_SHIFT: arith.SHLI,
    tosa.LOGICAL_RIGHT_SHIFT: arith.SHRUI,
}


def _repeat(build: Builder, value: Value, axis: int, times: int) -> Value:
    """Grow an axis of size 1 by doubling."""
    while (have := value.type.shape[axis]) < times:
        more = min(have, times - have)
        before, after, rank = value.type.shape[:axis], value.type.shape[axis + 1 :], value.type.rank
        added, joined = (value.type.with_shape((*before, n, *after)) for n in (more, have + more))
        window = {"offsets": (0,) * rank, "sizes": added.shape, "strides": (1,) * rank}
        part = build.op(tensor.EXTRACT_SLICE, value, to=added, **window)
        value = build.op(tensor.CONCAT, value, part, to=joined, dim=axis)
    return value


def _stretch(build: Builder, value: Value, shape: tuple[int, ...]) -> Value:
    """Tensors have no broadcast of their own, so go through a vector if one can be that large."""
    if value.type.shape == shape:
        return value
    if prod(shape) > limits.MAX_VECTOR_ELEMENTS:
        for axis, size in enumerate(shape):
            value = _repeat(build, value, axis, size)
        return value
    element = value.type.element
    origin = [build.constant(0, scalar(INDEX))] * len(shape)
    padding = build.constant(0, scalar(element))
    small = Type(element, "vector", value.type.shape)
    lanes = build.op(vector.TRANSFER_READ, value, *origin, padding, to=small)
    stretched = build.op(vector.BROADCAST, lanes, to=small.with_shape(shape))
    empty = build.op(tensor.EMPTY, to=value.type.with_shape(shape))
    return build.op(vector.TRANSFER_WRITE, stretched, empty, *origin)


def _clamp(build: Builder, op: Op, x: Value) -> Value:
    return saturate(build, x, op.attr("min_val"), op.attr("max_val"))


def _multiply(build: Builder, op: Op, a: Value, b: Value, shift: int) -> Value:
    """With a shift, (a * b + half) >> shift in 64 bits."""
    bits = op.type.bits
    wide = 64 if shift else bits
    product = build.muli(build.resize(a, wide, signed=True), build.resize(b, wide, signed=True))
    if not shift:
        return product
    # Adding the half last cannot overflow, even for a shift of 63.
    return build.resize(build.shrsi(build.addi(build.shrsi(product, shift - 1), 1), 1), bits)


def _negate(build: Builder, _: Op, x: Value, in_zp: int, out_zp: int) -> Value:
    """in_zp + out_zp - x, saturated."""
    wide, half = build.resize(x, 32, signed=True), 1 << x.type.bits - 1
    negated = build.subi(build.like(in_zp + out_zp, wide), wide)
    if x.type.bits == 32:
        return negated
    return build.resize(saturate(build, negated, -half, half - 1), x.type.bits)


def _cast(build: Builder, op: Op, x: Value) -> Value:
    if op.type.bits == 1:
        return build.cmpi("ne", x, 0)
    return build.resize(x, op.type.bits, signed=x.type.bits > 1)


def _shift_right(build: Builder, op: Op, x: Value, amount: Value) -> Value:
    """To round, add the last bit shifted out, which is bit `amount` of x * 2."""
    shifted = build.shrsi(x, amount)
    if not op.attr("round"):
        return shifted
    return build.addi(shifted, build.andi(build.shrui(build.addi(x, x), amount), 1))


def _compare(predicate: str, build: Builder, _: Op, a: Value, b: Value) -> Value:
    return build.cmpi(predicate, a, b)


def _invert(build: Builder, _: Op, x: Value) -> Value:
    return build.xori(x, -1)


_ELEMENTWISE: dict[OpKind, Callable[..., Value]] = {
    tosa.MUL: _multiply,
    tosa.NEGATE: _negate,
    tosa.CLAMP: _clamp,
    tosa.CAST: _cast,
    tosa.ARITHMETIC_RIGHT_SHIFT: _shift_right,
    tosa.EQUAL: partial(_compare, "eq"),
    tosa.GREATER: partial(_compare, "sgt"),
    tosa.GREATER_EQUAL: partial(_compare, "sge"),
    tosa.BITWISE_NOT: _invert,
    tosa.LOGICAL_NOT: _invert,
}
"""Each takes the builder, the op, and its operands: data broadcast, and parameters as numbers."""


def _is_lowered(op: Op) -> bool:
    is_plain = op.kind.elementwise or op.kind.constant
    return op.kind.dialect == "tosa" and (is_plain or op.kind in RULES)


def lower_tosa_op(op: Op, build: Builder) -> Value | Sequence[Value] | None:
    if not _is_lowered(op):
        return None
    if op.kind in RULES:
        return RULES[op.kind](op, build)
    if op.kind.constant:
        return build.constant(op.attr("value"), op.type)
    operands: list[Any] = [
        as_signed(build.known[operand][0], operand.type.bits)
        if op.kind.roles.get(position) == "parameter"
        else _stretch(build, operand, op.type.shape)
        for position, operand in enumerate(op.operands)
    ]
    if op.kind in _SAME_AS:
        return build.op(_SAME_AS[op.kind], *operands)
    return _ELEMENTWISE[op.kind](build, op, *operands)


@lowering("lower-tosa", before=("outline",))
def lower_tosa(program: Program) -> Program:
    return rewrite(program, lower_tosa_op, _is_lowered)
