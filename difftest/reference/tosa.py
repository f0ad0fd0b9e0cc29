"""The meaning of the TOSA ops. What fails a REQUIRE of the specification is undefined."""

import operator
from collections.abc import Callable, Sequence

import numpy as np

from difftest.ir.ops import tosa
from difftest.ir.ops.kind import OpKind
from difftest.reference.values import Exact, OpCall, Sample, exact, fits, means

_PLAIN: dict[OpKind, Callable[..., Exact]] = {
    tosa.MINIMUM: np.minimum,
    tosa.MAXIMUM: np.maximum,
    tosa.EQUAL: operator.eq,
    tosa.GREATER: operator.gt,
    tosa.GREATER_EQUAL: operator.ge,
    tosa.BITWISE_AND: operator.and_,
    tosa.BITWISE_OR: operator.or_,
    tosa.BITWISE_XOR: operator.xor,
    tosa.BITWISE_NOT: operator.invert,
    tosa.LOGICAL_AND: np.logical_and,
    tosa.LOGICAL_OR: np.logical_or,
    tosa.LOGICAL_XOR: np.logical_xor,
    tosa.LOGICAL_NOT: np.logical_not,
}
_MUST_FIT: dict[OpKind, Callable[..., Exact]] = {
    tosa.ADD: operator.add,
    tosa.SUB: operator.sub,
    tosa.ABS: operator.abs,
}


def _numbers(call: OpCall) -> list[Exact]:
    """At most 32 bits each, so that their products fit in int64 too."""
    count = len(call.operands)
    return [call.number(position, signed=True).astype(np.int64) for position in range(count)]


def _parameter(call: OpCall, position: int) -> int:
    return int(call.number(position, signed=True).flat[0])


def _without_parameters(call: OpCall, operands: int) -> OpCall:
    return OpCall(call.op, call.operands[:operands], call.sets, call.scope)


@means(*_PLAIN)
def _plain(call: OpCall) -> Sequence[Sample]:
    return [call.result(_PLAIN[call.op.kind](*_numbers(call)).astype(np.int64))]


@means(*_MUST_FIT)
def _must_fit(call: OpCall) -> Sequence[Sample]:
    number = _MUST_FIT[call.op.kind](*_numbers(call))
    call.forbid(~fits(number, call.op.type.bits, signed=True), "the result overflows")
    return [call.result(number)]


@means(tosa.MUL)
def _multiply(call: OpCall) -> Sequence[Sample]:
    a, b, _ = _numbers(call)
    product, shift = (a * b).astype(object), _parameter(call, 2)
    if shift:
        product = (product + 2 ** (shift - 1)) // 2**shift
        call.forbid(~fits(product, 32, signed=True), "the shifted product overflows")
    return [_without_parameters(call, 2).result(product)]


@means(tosa.NEGATE)
def _negate(call: OpCall) -> Sequence[Sample]:
    number = _parameter(call, 2) - (_numbers(call)[0] - _parameter(call, 1))
    call.forbid(~fits(number, 32, signed=True), "the result overflows")
    half = 2 ** (call.op.type.bits - 1)
    return [_without_parameters(call, 1).result(np.clip(number, -half, half - 1))]


@means(tosa.CLAMP)
def _clamp(call: OpCall) -> Sequence[Sample]:
    (number,) = _numbers(call)
    return [call.result(np.clip(number, call.op.attr("min_val"), call.op.attr("max_val")))]


@means(tosa.CAST)
def _cast(call: OpCall) -> Sequence[Sample]:
    """Unlike arith's casts: true is 1, and a cast to i1 tests for zero."""
    number = call.number(0, signed=call.op.operands[0].type.bits > 1)
    return [call.result((number != 0).astype(np.int64) if call.op.type.bits == 1 else number)]


@means(tosa.LOGICAL_LEFT_SHIFT, tosa.LOGICAL_RIGHT_SHIFT, tosa.ARITHMETIC_RIGHT_SHIFT)
def _shift(call: OpCall) -> Sequence[Sample]:
    amount = call.number(1, signed=False)
    too_wide = amount >= call.op.type.bits
    call.forbid(too_wide | call.operands[1].poison, "the amount is not below the width")
    scale = 2 ** np.where(too_wide, 0, amount)
    number = call.number(0, signed=call.op.kind is tosa.ARITHMETIC_RIGHT_SHIFT)
    if call.op.kind is tosa.LOGICAL_LEFT_SHIFT:
        return [call.result(number * scale)]
    return [call.result((number + scale // 2 if call.op.attr("round") else number) // scale)]


@means(tosa.TABLE)
def _table(call: OpCall) -> Sequence[Sample]:
    source, table = call.operands
    call.forbid(source.poison, "the value to look up is poison")
    number = call.number(0, signed=True)

    def entry(index: Exact) -> Sample:
        flat = index.reshape(call.sets, -1)
        return table.map(lambda a: np.take_along_axis(a, flat, axis=1).reshape(index.shape))

    if call.op.type.bits == 8:
        return [entry(number + 128)]
    index, fraction = np.divmod(number + 32768, 128)
    left, right = entry(index), entry(index + 1)
    base = exact(left.bits, 16, signed=True)
    slope = exact(right.bits, 16, signed=True) - base
    call.forbid(~fits(slope, 16, signed=True), "the slope between two entries does not fit in i16")
    return [
        OpCall(call.op, (left, right), call.sets, call.scope).result(base * 128 + slope * fraction)
    ]


@means(tosa.REVERSE)
def _reverse(call: OpCall) -> Sequence[Sample]:
    return [call.operands[0].map(lambda a: np.flip(a, 1 + call.op.attr("axis")))]
