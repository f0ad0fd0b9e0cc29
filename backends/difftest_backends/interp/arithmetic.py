"""Elementwise ops on 64-bit words, with poison followed bit by bit."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from difftest.ir.ops import arith, kernel
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op
from difftest_backends.interp.values import (
    MASKS,
    Register,
    Words,
    everywhere,
    forbid,
    signed,
    tainted,
)

_Array = NDArray[Any]


def _signed_quotient(a: _Array, b: _Array) -> _Array:
    quotient: _Array = (a - np.fmod(a, b)) // b
    return quotient


def _multiply_high(a: _Array, b: _Array, width: int) -> _Array:
    if width <= 32:
        high: _Array = a * b >> width
        return high
    return np.asarray(a.astype(object) * b.astype(object) >> width & 2**64 - 1, np.uint64)


def _leading_zeros(a: _Array, width: int) -> _Array:
    for step in (1, 2, 4, 8, 16, 32):
        a = a | a >> step
    return np.asarray(width - np.bitwise_count(a))


# Operands come as int64 where the op is signed, and the result is wrapped afterwards.
_COMPUTE: dict[OpKind, Callable[..., _Array]] = {
    arith.ADDI: np.add,
    arith.SUBI: np.subtract,
    arith.MULI: np.multiply,
    arith.ANDI: np.bitwise_and,
    arith.ORI: np.bitwise_or,
    arith.XORI: np.bitwise_xor,
    arith.SHLI: np.left_shift,
    arith.SHRUI: np.right_shift,
    arith.SHRSI: np.right_shift,
    arith.MINUI: np.minimum,
    arith.MINSI: np.minimum,
    arith.MAXUI: np.maximum,
    arith.MAXSI: np.maximum,
    arith.DIVUI: np.floor_divide,
    arith.DIVSI: _signed_quotient,
    arith.REMUI: np.remainder,
    arith.REMSI: np.fmod,
    arith.FLOORDIVSI: np.floor_divide,
    arith.CEILDIVUI: lambda a, b: a // b + (a % b != 0),
    arith.CEILDIVSI: lambda a, b: a // b + (a % b != 0),
    arith.ABSI: np.abs,
    arith.CTPOP: np.bitwise_count,
    arith.TRUNCI: np.asarray,
    arith.EXTUI: np.asarray,
    arith.EXTSI: np.asarray,
    kernel.FREEZE: np.asarray,
}
_WITH_WIDTH: dict[OpKind, Callable[..., _Array]] = {
    arith.CTLZ: _leading_zeros,
    arith.CTTZ: lambda a, width: np.bitwise_count(~a & a - 1 & MASKS[width]),
    kernel.MULHI_UI: _multiply_high,
    kernel.MULHI_SI: _multiply_high,
}
_RELATIONS: dict[str, Callable[..., _Array]] = {
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}
_STAY_IN_RANGE = {
    arith.ANDI,
    arith.ORI,
    arith.XORI,
    arith.SHRUI,
    arith.DIVUI,
    arith.REMUI,
    arith.EXTUI,
}
_CARRY_UPWARD = (arith.ADDI, arith.SUBI, arith.MULI)


def compute(kind: OpKind, operands: Sequence[_Array], width: int, result_width: int) -> Words:
    if kind in _STAY_IN_RANGE:
        return _COMPUTE[kind](*operands)
    if kind.signed:
        operands = [signed(operand, width) for operand in operands]
    raw = _COMPUTE[kind](*operands) if kind in _COMPUTE else _WITH_WIDTH[kind](*operands, width)
    return raw.astype(np.uint64, copy=False) & MASKS[result_width]


def _spread(op: Op, operands: Sequence[Register]) -> Words:
    """Which result bits the operands' poison reaches."""
    kind, width = op.kind, op.operands[0].type.bits
    poisons = [operand.poison_bits for operand in operands]
    either: Words = reduce(np.bitwise_or, poisons)
    if kind is arith.ANDI or kind is arith.ORI:
        # A known 0 settles an and, and a known 1 settles an or.
        a, b = (x.bits if kind is arith.ANDI else ~x.bits for x in operands)
        unsettled: Words = either & (a | poisons[0]) & (b | poisons[1])
        return unsettled
    if kind is arith.XORI:
        return either
    if kind.casts or kind is kernel.FREEZE:
        return compute(kind, poisons, width, op.type.bits)
    if kind.shifts:
        moved = compute(kind, (poisons[0], operands[1].bits), width, width)
        return moved | everywhere(poisons[1], width)
    if kind in _CARRY_UPWARD:
        return (either | -either) & MASKS[width]
    if kind is arith.CTTZ:
        # The count stops at the lowest known 1.
        ones = operands[0].bits & ~either
        return everywhere(either & (ones ^ (ones - 1)), width)
    return everywhere(either, op.type.bits)


def _breaks_flags(op: Op, operands: Sequence[Words], result: Words) -> _Array:
    width, broken = op.operands[0].type.bits, np.zeros(result.shape, bool)
    for flag in op.flags:
        is_signed = flag == "nsw" or op.kind.signed
        numbers = [(signed(x, width) if is_signed else x).astype(object) for x in operands]
        kept = (signed(result, op.type.bits) if is_signed else result).astype(object)
        if op.kind.shifts:
            numbers[1] = np.minimum(operands[1], 64).astype(object)
        if flag == "exact":
            restored = kept << numbers[1] if op.kind.shifts else kept * numbers[1]
            broken |= restored != numbers[0]
        else:
            broken |= _COMPUTE[op.kind](*numbers) != kept
    return broken


def _check_division(op: Op, a: Register, b: Register) -> None:
    forbid(b.poison, "a divisor is poison")
    forbid(b.bits == 0, "a division by zero")
    if op.kind.signed:
        width = op.type.bits
        forbid((a.bits == 1 << width - 1) & (b.bits == MASKS[width]), "a division overflows")


def arithmetic(op: Op, operands: Sequence[Register]) -> Register:
    kind, width, result_width = op.kind, op.operands[0].type.bits, op.results[0].type.bits
    words = [operand.bits for operand in operands]
    if kind is arith.CMPI:
        predicate = op.attrs[0][1]
        compared = [signed(word, width) for word in words] if predicate[0] == "s" else words
        bits = _RELATIONS[predicate[-2:]](*compared).astype(np.uint64)
    else:
        if kind.divides:
            _check_division(op, *operands)
        bits = compute(kind, words, width, result_width)
    poisons = []
    if operands[0].poison is not None or operands[-1].poison is not None:
        poisons.append(_spread(op, operands))
    if kind.shifts and np.count_nonzero(too_far := words[1] >= width):
        poisons.append(everywhere(too_far, width))
    if op.attrs and op.flags:
        poisons.append(everywhere(_breaks_flags(op, words, bits), result_width))
    return tainted(bits, reduce(np.bitwise_or, poisons)) if poisons else Register(bits)


def select(op: Op, operands: Sequence[Register]) -> Register:
    condition, a, b = operands
    bits = np.where(condition.bits, a.bits, b.bits)
    if condition.poison is None and a.poison is None and b.poison is None:
        return Register(bits)
    chosen = np.where(condition.bits, a.poison_bits, b.poison_bits)
    # An unknown condition leaves known the bits on which both sides agree.
    disputed = (a.bits ^ b.bits) | a.poison_bits | b.poison_bits
    return tainted(bits, np.where(condition.poison_bits, disputed, chosen))
