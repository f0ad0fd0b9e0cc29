"""The meaning of the TOSA ops. What fails a REQUIRE of the specification is undefined."""

import operator
from collections.abc import Callable, Sequence

import numpy as np

from difftest.ir.ops import tosa
from difftest.ir.ops.kind import OpKind
from difftest.reference.values import Exact, Sample, Step, exact, fits, means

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


def _numbers(step: Step) -> list[Exact]:
    """At most 32 bits each, so that their products fit in int64 too."""
    count = len(step.operands)
    return [step.number(position, signed=True).astype(np.int64) for position in range(count)]


def _parameter(step: Step, position: int) -> int:
    return int(step.number(position, signed=True).flat[0])


def _without_parameters(step: Step, operands: int) -> Step:
    return Step(step.op, step.operands[:operands], step.sets)


@means(*_PLAIN)
def _plain(step: Step) -> Sequence[Sample]:
    return [step.result(_PLAIN[step.op.kind](*_numbers(step)).astype(np.int64))]


@means(*_MUST_FIT)
def _must_fit(step: Step) -> Sequence[Sample]:
    number = _MUST_FIT[step.op.kind](*_numbers(step))
    step.forbid(~fits(number, step.op.type.bits, signed=True), "the result overflows")
    return [step.result(number)]


@means(tosa.MUL)
def _multiply(step: Step) -> Sequence[Sample]:
    a, b, _ = _numbers(step)
    product, shift = (a * b).astype(object), _parameter(step, 2)
    if shift:
        product = (product + 2 ** (shift - 1)) // 2**shift
        step.forbid(~fits(product, 32, signed=True), "the shifted product overflows")
    return [_without_parameters(step, 2).result(product)]


@means(tosa.NEGATE)
def _negate(step: Step) -> Sequence[Sample]:
    number = _parameter(step, 2) - (_numbers(step)[0] - _parameter(step, 1))
    step.forbid(~fits(number, 32, signed=True), "the result overflows")
    half = 2 ** (step.op.type.bits - 1)
    return [_without_parameters(step, 1).result(np.clip(number, -half, half - 1))]


@means(tosa.CLAMP)
def _clamp(step: Step) -> Sequence[Sample]:
    (number,) = _numbers(step)
    return [step.result(np.clip(number, step.op.attr("min_val"), step.op.attr("max_val")))]


@means(tosa.CAST)
def _cast(step: Step) -> Sequence[Sample]:
    """Unlike arith's casts: true is 1, and a cast to i1 tests for zero."""
    number = step.number(0, signed=step.op.operands[0].type.bits > 1)
    return [step.result((number != 0).astype(np.int64) if step.op.type.bits == 1 else number)]


@means(tosa.LOGICAL_LEFT_SHIFT, tosa.LOGICAL_RIGHT_SHIFT, tosa.ARITHMETIC_RIGHT_SHIFT)
def _shift(step: Step) -> Sequence[Sample]:
    amount = step.number(1, signed=False)
    too_wide = amount >= step.op.type.bits
    step.forbid(too_wide | step.operands[1].poison, "the amount is not below the width")
    scale = 2 ** np.where(too_wide, 0, amount)
    number = step.number(0, signed=step.op.kind is tosa.ARITHMETIC_RIGHT_SHIFT)
    if step.op.kind is tosa.LOGICAL_LEFT_SHIFT:
        return [step.result(number * scale)]
    return [step.result((number + scale // 2 if step.op.attr("round") else number) // scale)]


@means(tosa.TABLE)
def _table(step: Step) -> Sequence[Sample]:
    source, table = step.operands
    step.forbid(source.poison, "the value to look up is poison")
    number = step.number(0, signed=True)

    def entry(index: Exact) -> Sample:
        flat = index.reshape(step.sets, -1)
        return table.map(lambda a: np.take_along_axis(a, flat, axis=1).reshape(index.shape))

    if step.op.type.bits == 8:
        return [entry(number + 128)]
    index, fraction = np.divmod(number + 32768, 128)
    left, right = entry(index), entry(index + 1)
    base = exact(left.bits, 16, signed=True)
    slope = exact(right.bits, 16, signed=True) - base
    step.forbid(~fits(slope, 16, signed=True), "the slope between two entries does not fit in i16")
    return [Step(step.op, (left, right), step.sets).result(base * 128 + slope * fraction)]
