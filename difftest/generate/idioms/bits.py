"""Idioms of shifts, masks and single bits."""

from difftest.generate import operands, ratios
from difftest.generate.demands import Demand
from difftest.generate.draft import Draft
from difftest.generate.idioms.phrases import (
    BITWISE,
    SHIFTS,
    TOTAL,
    compared,
    constant,
    has_bits,
    narrower,
    near,
    shift_right,
    widened_pair,
)
from difftest.generate.moves import Moves, is_integer
from difftest.ir.ops import arith
from difftest.ir.program import Value

MOVES = Moves()


@MOVES.idiom(has_bits)
def shift_then_truncate(draft: Draft, x: Value) -> Value:
    bits = narrower(draft, x.type.bits)
    amount = draft.dice.pick((x.type.bits - bits, bits, draft.dice.below(x.type.bits)))
    return draft.resize(shift_right(draft, x, near(draft, amount), draft.dice.chance(0.5)), bits)


@MOVES.idiom(has_bits)
def rotate(draft: Draft, x: Value) -> Value:
    """By a constant or a run-time amount. With a second value it is a funnel shift."""
    dice, bits = draft.dice, x.type.bits
    low = operands.opaque(draft, x) if dice.chance(0.3) else x
    if dice.chance(0.45):
        amount = operands.opaque(draft, x)
        back = draft.andi(draft.subi(draft.like(0, x), amount), bits - 1)
        left, right = dice.shuffled((draft.andi(amount, bits - 1), back))
    else:
        by = max(operands.amount(dice, bits), 1)
        left, right = draft.like(by, x), draft.like(near(draft, bits - by) % bits, x)
    join = dice.pick((arith.ORI, arith.ORI, arith.ORI, arith.XORI, arith.ADDI))
    return draft.binary(join, draft.shli(x, left), draft.shrui(low, right))


@MOVES.idiom(has_bits)
def guarded_shift(draft: Draft, x: Value) -> Value:
    """select(n < w, x << n, 0): the shift is poison only where it is not chosen."""
    dice, amount = draft.dice, operands.opaque(draft, x)
    # Behind an op, so that the inputs are not all kept below the width.
    amount = draft.andi(amount, dice.pick((2 * x.type.bits - 1, 4 * x.type.bits - 1, 127)))
    fits = draft.cmpi("ult", amount, x.type.bits - dice.chance(ratios.NEAR_MISS))
    shifted = draft.binary(dice.pick(SHIFTS), x, amount)
    return draft.select(fits, shifted, x if dice.chance(0.2) else dice.pick((0, 0, 0, -1)))


@MOVES.idiom(has_bits)
def bit_test(draft: Draft, x: Value) -> Value:
    dice, bits = draft.dice, x.type.bits
    amount = operands.beside(draft, x, Demand(below=bits))
    match dice.below(4):
        case 0:
            return draft.resize(draft.shrui(x, amount), 1)
        case 1:
            bit = draft.shli(draft.like(1, x), amount)
            if dice.chance(0.4):
                return draft.binary(dice.pick(BITWISE), x, bit)
        case 2:
            bit = draft.like(1 << operands.amount(dice, bits), x)
        case _:
            bit = constant(draft, x)
    return draft.cmpi(dice.pick(("eq", "ne")), draft.andi(x, bit), bit if dice.chance(0.3) else 0)


@MOVES.idiom(has_bits)
def bit_field(draft: Draft, x: Value) -> Value:
    """Extract a field, signed or unsigned, or replace one."""
    dice, bits = draft.dice, x.type.bits
    start = operands.amount(dice, bits)
    width = dice.between(1, bits - start)
    match dice.below(3):
        case 0:
            return draft.andi(shift_right(draft, x, start, dice.chance(0.3)), (1 << width) - 1)
        case 1:
            return shift_right(
                draft, draft.shli(x, bits - start - width), bits - width, dice.chance(0.7)
            )
        case _:
            field = (1 << width) - 1 << start
            new = draft.andi(draft.shli(operands.opaque(draft, x), start), near(draft, field))
            return draft.ori(draft.andi(x, ~field), new)


@MOVES.idiom(has_bits)
def lowest_bit(draft: Draft, x: Value) -> Value:
    """x & (x - 1), x & -x and their kin, and counts with a case for zero."""
    dice = draft.dice
    if dice.chance(0.4):
        count = draft.op(dice.pick((arith.CTTZ, arith.CTLZ, arith.CTPOP)), x)
        if dice.chance(0.5):
            return draft.select(draft.cmpi("ne", x, 0), count, dice.pick((x.type.bits, 0, -1)))
        return draft.cmpi(dice.pick(arith.PREDICATES), count, dice.pick((1, 2, x.type.bits - 1)))
    other = (
        draft.subi(draft.like(0, x), x) if dice.chance(0.4) else draft.addi(x, dice.pick((-1, 1)))
    )
    return draft.binary(dice.pick(BITWISE), draft.xori(x, -1) if dice.chance(0.2) else x, other)


@MOVES.idiom(is_integer)
def blend(draft: Draft, x: Value) -> Value:
    """Arithmetic on an extended comparison, and (x & m) | (y & ~m)."""
    dice = draft.dice
    mask = draft.resize(operands.condition(draft, x), x.type.bits, signed=dice.chance(0.7))
    if dice.chance(0.6):
        return draft.op(dice.pick(TOTAL), *dice.shuffled((mask, x)))
    y = operands.beside(draft, x)
    return draft.ori(draft.andi(x, mask), draft.andi(y, draft.xori(mask, -1)))


@MOVES.idiom(has_bits)
def two_comparisons(draft: Draft, x: Value) -> Value:
    """Range checks, and logic on masks."""
    first = compared(draft, x)
    second = compared(draft, x if draft.dice.chance(0.7) else operands.opaque(draft, x))
    if draft.dice.chance(0.2):
        return draft.select(first, second, 0)
    return draft.binary(draft.dice.pick(BITWISE), first, second)


@MOVES.idiom(lambda type_: is_integer(type_) and type_.bits <= 32)
def join_halves(draft: Draft, x: Value) -> Value:
    """high << w | low."""
    low, high, _ = widened_pair(draft, x, 2 * x.type.bits)
    amount = near(draft, x.type.bits) % low.type.bits
    return draft.binary(draft.dice.pick((arith.ORI, arith.ADDI)), draft.shli(high, amount), low)


@MOVES.idiom(lambda type_: is_integer(type_) and type_.bits % 4 == 0)
def swap_parts(draft: Draft, x: Value) -> Value:
    """One round of a byte swap or a bit reversal."""
    bits = x.type.bits
    size = draft.dice.pick([size for size in (8, 8, 16, 4, 2, 1) if bits % (2 * size) == 0])
    mask = (2**bits - 1) // (2**size + 1)
    down, up = draft.andi(draft.shrui(x, size), mask), draft.shli(draft.andi(x, mask), size)
    return draft.ori(down, up)


@MOVES.idiom(has_bits)
def exact_quotient(draft: Draft, x: Value) -> Value:
    """Shift or divide away bits that are known to be zero. Random operands are never exact."""
    dice, zeros = draft.dice, draft.dice.between(1, x.type.bits - 1)
    multiple = draft.shli(x, zeros) if dice.chance(0.5) else draft.andi(x, -1 << zeros)
    kind = dice.pick((arith.SHRUI, arith.SHRSI, arith.DIVUI, arith.DIVSI))
    dropped = dice.pick((zeros, dice.between(1, zeros)))
    by = dropped if kind in SHIFTS else dice.pick((1, -1) if kind.signed else (1,)) << dropped
    return draft.op(kind, multiple, draft.like(by, x), flags=("exact",))
