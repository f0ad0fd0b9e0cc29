"""The meaning of the arith and math ops."""

import operator
from collections.abc import Callable, Sequence

import numpy as np

from difftest.ir.ops import arith, tosa
from difftest.ir.ops.kind import OpKind
from difftest.reference.values import Exact, Mask, Sample, Step, fits, means

Binary = Callable[[Exact, Exact], Exact]


def _toward_zero(a: Exact, b: Exact) -> Exact:
    return np.where((a < 0) == (b < 0), abs(a) // abs(b), -(abs(a) // abs(b)))


TOTAL: dict[OpKind, Binary] = {
    arith.ADDI: operator.add,
    arith.SUBI: operator.sub,
    arith.MULI: operator.mul,
    arith.ANDI: operator.and_,
    arith.ORI: operator.or_,
    arith.XORI: operator.xor,
    arith.MINUI: np.minimum,
    arith.MINSI: np.minimum,
    arith.MAXUI: np.maximum,
    arith.MAXSI: np.maximum,
}
_DIVISIONS: dict[OpKind, Binary] = {
    arith.DIVUI: operator.floordiv,
    arith.DIVSI: _toward_zero,
    arith.REMUI: operator.mod,
    arith.REMSI: lambda a, b: a - b * _toward_zero(a, b),
    arith.CEILDIVUI: lambda a, b: -(-a // b),
    arith.CEILDIVSI: lambda a, b: -(-a // b),
    arith.FLOORDIVSI: operator.floordiv,
}
_COUNTS: dict[OpKind, Callable[[str], int]] = {
    arith.CTPOP: lambda digits: digits.count("1"),
    arith.CTLZ: lambda digits: len(digits) - len(digits.lstrip("0")),
    arith.CTTZ: lambda digits: len(digits) - len(digits.rstrip("0")),
}


def _pair(step: Step, signed: bool) -> tuple[Exact, Exact]:
    return step.number(0, signed=signed), step.number(1, signed=signed)


def _overflows(step: Step, compute: Callable[[bool], Exact]) -> Mask | bool:
    """Where the op breaks its nsw or nuw flag."""
    broken: Mask | bool = False
    for flag, signed in (("nsw", True), ("nuw", False)):
        if flag in step.op.flags:
            broken = broken | ~fits(compute(signed), step.op.type.bits, signed=signed)
    return broken


@means(arith.CONSTANT, tosa.CONST)
def _constant(step: Step) -> Sequence[Sample]:
    elements = np.array(step.op.attr("value"), np.uint64)
    shape = step.op.type.shape
    shaped = elements.reshape(shape if elements.size > 1 else ())
    return [Sample.clean(np.broadcast_to(shaped, (step.sets, *shape)))]


@means(*TOTAL)
def _total(step: Step) -> Sequence[Sample]:
    def compute(signed: bool) -> Exact:
        return TOTAL[step.op.kind](*_pair(step, signed))

    return [step.result(compute(step.op.kind.signed), _overflows(step, compute))]


@means(*arith.SHIFTS)
def _shift(step: Step) -> Sequence[Sample]:
    amount = step.number(1, signed=False)
    too_wide = amount >= step.op.type.bits
    scale = 2 ** np.where(too_wide, 0, amount)
    if step.op.kind is arith.SHLI:

        def compute(signed: bool) -> Exact:
            product: Exact = step.number(0, signed=signed) * scale
            return product

        return [step.result(compute(False), too_wide | _overflows(step, compute))]
    number = step.number(0, signed=step.op.kind.signed)
    inexact = bool(step.op.flags) and number % scale != 0
    return [step.result(number // scale, too_wide | inexact)]


@means(*_DIVISIONS)
def _divide(step: Step) -> Sequence[Sample]:
    a, b = _pair(step, step.op.kind.signed)
    step.forbid(step.operands[1].poison, "the divisor is poison")
    step.forbid(b == 0, "it divides by zero")
    if step.op.kind.signed:
        least = (a == -(2 ** (step.op.type.bits - 1))) | step.operands[0].poison
        step.forbid(least & (b == -1), "the most negative value divided by -1 overflows")
    b = np.where(b == 0, 1, b)
    return [step.result(_DIVISIONS[step.op.kind](a, b), bool(step.op.flags) and a % b != 0)]


@means(arith.ABSI)
def _absolute(step: Step) -> Sequence[Sample]:
    return [step.result(abs(step.number(0, signed=True)))]


@means(*_COUNTS, tosa.CLZ)
def _count_bits(step: Step) -> Sequence[Sample]:
    count = _COUNTS[arith.CTLZ if step.op.kind is tosa.CLZ else step.op.kind]
    bits, width = step.operands[0].bits, step.op.type.bits
    counts = [count(f"{number:0{width}b}") for number in bits.ravel().tolist()]
    return [step.result(np.array(counts).reshape(bits.shape))]


@means(arith.CMPI)
def _compare(step: Step) -> Sequence[Sample]:
    predicate = step.op.attr("predicate")
    holds = getattr(operator, predicate[-2:])(*_pair(step, predicate[0] == "s"))
    return [step.result(holds.astype(np.int64))]


@means(arith.SELECT, tosa.SELECT)
def _select(step: Step) -> Sequence[Sample]:
    condition, if_true, if_false = step.operands
    if step.op.operands[0].type.is_scalar:
        condition = condition.map(lambda a: a.reshape(step.sets, *(1 for _ in if_true.shape)))
    chosen = condition.bits == 1
    poison = condition.poison | np.where(chosen, if_true.poison, if_false.poison)
    return [Sample(np.where(chosen, if_true.bits, if_false.bits), poison)]


@means(arith.TRUNCI, arith.EXTUI, arith.EXTSI, arith.BITCAST, arith.INDEX_CAST, arith.INDEX_CASTUI)
def _cast(step: Step) -> Sequence[Sample]:
    def compute(signed: bool) -> Exact:
        return step.number(0, signed=signed)

    return [step.result(compute(step.op.kind.signed), _overflows(step, compute))]


@means(arith.MULUI_EXTENDED, arith.MULSI_EXTENDED, arith.ADDUI_EXTENDED)
def _extended(step: Step) -> Sequence[Sample]:
    a, b = _pair(step, step.op.kind.signed)
    whole = a + b if step.op.kind is arith.ADDUI_EXTENDED else a * b
    return [step.result(whole), step.result(whole // 2**step.op.type.bits, position=1)]
