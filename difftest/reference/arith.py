"""The meaning of the arith and math ops."""

import operator
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np

from difftest.ir.case import Bits
from difftest.ir.ops import arith, tosa
from difftest.ir.ops.kind import OpKind
from difftest.reference.values import Exact, Mask, OpCall, Sample, exact, fits, means, wrap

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
_NEVER_GROW = {*TOTAL, arith.CMPI} - {arith.ADDI, arith.SUBI, arith.MULI}
_DIVISIONS: dict[OpKind, Binary] = {
    arith.DIVUI: operator.floordiv,
    arith.DIVSI: _toward_zero,
    arith.REMUI: operator.mod,
    arith.REMSI: lambda a, b: a - b * _toward_zero(a, b),
    arith.CEILDIVUI: lambda a, b: -(-a // b),
    arith.CEILDIVSI: lambda a, b: -(-a // b),
    arith.FLOORDIVSI: operator.floordiv,
    tosa.INTDIV: _toward_zero,
}
_COUNTS: dict[OpKind, Callable[[str], int]] = {
    arith.CTPOP: lambda digits: digits.count("1"),
    arith.CTLZ: lambda digits: len(digits) - len(digits.lstrip("0")),
    arith.CTTZ: lambda digits: len(digits) - len(digits.rstrip("0")),
}


def identity_of(kind: OpKind, width: int) -> Bits:
    """The identity element of an associative op, found by trying the corners."""
    half = 2 ** (width - 1)
    corners = np.array([0, 1, half - 1, half, 2 * half - 1], np.uint64)
    numbers = exact(corners, width, kind.signed)
    keeps = (wrap(TOTAL[kind](numbers[:, None], numbers), width) == corners).all(axis=1)
    return np.asarray(corners[keeps][:1])


def _pair(call: OpCall, signed: bool) -> tuple[Exact, Exact]:
    if call.op.kind in _NEVER_GROW:
        return call.unchanged_number(0, signed=signed), call.unchanged_number(1, signed=signed)
    multiplies = call.op.kind is arith.MULI
    return (
        call.quick_number(0, signed=signed, multiplies=multiplies),
        call.quick_number(1, signed=signed, multiplies=multiplies),
    )


def _overflows(call: OpCall, compute: Callable[[bool], Exact]) -> Mask | bool:
    """Where the op breaks its nsw or nuw flag."""
    broken: Mask | bool = False
    for flag in call.op.flags if call.op.attrs else ():
        broken = broken | ~fits(compute(flag == "nsw"), call.op.type.bits, signed=flag == "nsw")
    return broken


@lru_cache(maxsize=1024)
def in_every_set(elements: tuple[int, ...], shape: tuple[int, ...], sets: int) -> Sample:
    """Read-only, since the sets share the elements, and all callers share the sample."""
    once = np.array(elements, np.uint64).reshape(shape if len(elements) > 1 else ())
    once.flags.writeable = False
    strides = (0,) * (1 + len(shape) - once.ndim) + once.strides
    return Sample.clean(np.ndarray((sets, *shape), np.uint64, once, strides=strides))


@means(arith.CONSTANT, tosa.CONST)
def _constant(call: OpCall) -> Sequence[Sample]:
    return [in_every_set(call.op.attr("value"), call.op.type.shape, call.sets)]


@means(*TOTAL)
def _total(call: OpCall) -> Sequence[Sample]:
    def compute(signed: bool) -> Exact:
        return TOTAL[call.op.kind](*_pair(call, signed))

    # Either reading wraps to the same product, and the signed one of i32 fits in int64.
    signed = call.op.kind.signed or (call.op.kind is arith.MULI and call.op.type.bits == 32)
    return [call.result(compute(signed), _overflows(call, compute))]


@cache
def _scales(width: int) -> Exact:
    """By shift amount. The last stands for all those that are too wide."""
    return np.array([*(2**n for n in range(width)), 1], np.int64 if width <= 32 else object)


@means(*arith.SHIFTS)
def _shift(call: OpCall) -> Sequence[Sample]:
    # Up to 32 bits, a number times the largest scale fits in int64.
    width, amount = call.op.type.bits, call.operands[1].bits
    read = call.unchanged_number if width <= 32 else call.number
    too_wide = amount >= width
    scale = _scales(width)[np.minimum(amount, width).view(np.intp)]
    if call.op.kind is arith.SHLI:

        def compute(signed: bool) -> Exact:
            product: Exact = read(0, signed=signed) * scale
            return product

        return [call.result(compute(False), too_wide | _overflows(call, compute))]
    number = read(0, signed=call.op.kind.signed)
    inexact = bool(call.op.flags) and number % scale != 0
    return [call.result(number // scale, too_wide | inexact)]


@means(*_DIVISIONS)
def _divide(call: OpCall) -> Sequence[Sample]:
    a, b = _pair(call, call.op.kind.signed)
    call.forbid(call.operands[1].poison, "the divisor is poison")
    call.forbid(b == 0, "it divides by zero")
    # MLIR makes overflow undefined only for a quotient. The remainder is 0.
    if call.op.kind.signed and call.op.kind is not arith.REMSI:
        least = (a == -(2 ** (call.op.type.bits - 1))) | call.operands[0].poison
        call.forbid(least & (b == -1), "the most negative value divided by -1 overflows")
    b = np.where(b == 0, 1, b)
    return [call.result(_DIVISIONS[call.op.kind](a, b), bool(call.op.flags) and a % b != 0)]


@means(arith.ABSI)
def _absolute(call: OpCall) -> Sequence[Sample]:
    return [call.result(abs(call.number(0, signed=True)))]


@means(*_COUNTS, tosa.CLZ)
def _count_bits(call: OpCall) -> Sequence[Sample]:
    count = _COUNTS[arith.CTLZ if call.op.kind is tosa.CLZ else call.op.kind]
    bits, width = call.operands[0].bits, call.op.type.bits
    numbers = bits.ravel().tolist()
    counts = {number: count(f"{number:0{width}b}") for number in set(numbers)}
    return [call.result(np.array([*map(counts.get, numbers)]).reshape(bits.shape))]


@means(arith.CMPI)
def _compare(call: OpCall) -> Sequence[Sample]:
    predicate = call.op.attr("predicate")
    holds = getattr(operator, predicate[-2:])(*_pair(call, predicate[0] == "s"))
    return [call.result(holds)]


@means(arith.SELECT, tosa.SELECT)
def _select(call: OpCall) -> Sequence[Sample]:
    condition, if_true, if_false = call.operands
    if call.op.operands[0].type.is_scalar and if_true.shape:
        condition = condition.map(lambda a: a.reshape(call.sets, *(1 for _ in if_true.shape)))
    chosen = condition.bits.astype(bool)
    bits = np.where(chosen, if_true.bits, if_false.bits)
    if condition.is_clean and if_true.is_clean and if_false.is_clean:
        return [Sample.clean(bits)]
    return [Sample(bits, condition.poison | np.where(chosen, if_true.poison, if_false.poison))]


@means(arith.TRUNCI, arith.EXTUI, arith.EXTSI, arith.BITCAST, arith.INDEX_CAST, arith.INDEX_CASTUI)
def _cast(call: OpCall) -> Sequence[Sample]:
    def compute(signed: bool) -> Exact:
        return call.unchanged_number(0, signed=signed)

    return [call.result(compute(call.op.kind.signed), _overflows(call, compute))]


@means(arith.MULUI_EXTENDED, arith.MULSI_EXTENDED, arith.ADDUI_EXTENDED)
def _extended(call: OpCall) -> Sequence[Sample]:
    a, b = (call.number(n, signed=call.op.kind.signed) for n in (0, 1))
    whole = a + b if call.op.kind is arith.ADDUI_EXTENDED else a * b
    return [call.result(whole), call.result(whole // 2**call.op.type.bits, position=1)]
