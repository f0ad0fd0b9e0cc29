"""Idioms of shifts, masks and single bits."""

from difftest.generate import operands, ratios
from difftest.generate.builder import ProgramBuilder
from difftest.generate.constraints import Constraint
from difftest.generate.idioms.common import (
    BITWISE,
    SHIFTS,
    TOTAL,
    compared,
    constant,
    is_wider_than_i1,
    narrower,
    rarely_off_by_one,
    shift_right,
    widened_pair,
)
from difftest.generate.productions import Productions, is_integer
from difftest.ir.ops import arith
from difftest.ir.program import Value

PRODUCTIONS = Productions()


@PRODUCTIONS.idiom(is_wider_than_i1)
def shift_then_truncate(build: ProgramBuilder, x: Value) -> Value:
    bits = narrower(build, x.type.bits)
    amount = build.choose.pick((x.type.bits - bits, bits, build.choose.below(x.type.bits)))
    return build.resize(
        shift_right(build, x, rarely_off_by_one(build, amount), build.choose.chance(0.5)), bits
    )


@PRODUCTIONS.idiom(is_wider_than_i1)
def rotate(build: ProgramBuilder, x: Value) -> Value:
    """By a constant or a run-time amount. With a second value it is a funnel shift."""
    choose, bits = build.choose, x.type.bits
    low = operands.opaque(build, x) if choose.chance(0.3) else x
    if choose.chance(0.45):
        amount = operands.opaque(build, x)
        back = build.andi(build.subi(build.like(0, x), amount), bits - 1)
        left, right = choose.shuffled((build.andi(amount, bits - 1), back))
    else:
        by = max(operands.amount(choose, bits), 1)
        left, right = build.like(by, x), build.like(rarely_off_by_one(build, bits - by) % bits, x)
    join = choose.pick((arith.ORI, arith.ORI, arith.ORI, arith.XORI, arith.ADDI))
    return build.binary(join, build.shli(x, left), build.shrui(low, right))


@PRODUCTIONS.idiom(is_wider_than_i1)
def guarded_shift(build: ProgramBuilder, x: Value) -> Value:
    """select(n < w, x << n, 0): the shift is poison only where it is not chosen."""
    choose, amount = build.choose, operands.opaque(build, x)
    # Behind an op, so that the inputs are not all kept below the width.
    amount = build.andi(amount, choose.pick((2 * x.type.bits - 1, 4 * x.type.bits - 1, 127)))
    fits = build.cmpi("ult", amount, x.type.bits - choose.chance(ratios.NEAR_MISS))
    shifted = build.binary(choose.pick(SHIFTS), x, amount)
    return build.select(fits, shifted, x if choose.chance(0.2) else choose.pick((0, 0, 0, -1)))


@PRODUCTIONS.idiom(is_wider_than_i1)
def bit_test(build: ProgramBuilder, x: Value) -> Value:
    choose, bits = build.choose, x.type.bits
    amount = operands.second_operand(build, x, Constraint(below=bits))
    match choose.below(4):
        case 0:
            return build.resize(build.shrui(x, amount), 1)
        case 1:
            bit = build.shli(build.like(1, x), amount)
            if choose.chance(0.4):
                return build.binary(choose.pick(BITWISE), x, bit)
        case 2:
            bit = build.like(1 << operands.amount(choose, bits), x)
        case _:
            bit = constant(build, x)
    return build.cmpi(
        choose.pick(("eq", "ne")), build.andi(x, bit), bit if choose.chance(0.3) else 0
    )


@PRODUCTIONS.idiom(is_wider_than_i1)
def bit_field(build: ProgramBuilder, x: Value) -> Value:
    """Extract a field, signed or unsigned, or replace one."""
    choose, bits = build.choose, x.type.bits
    start = operands.amount(choose, bits)
    width = choose.between(1, bits - start)
    match choose.below(3):
        case 0:
            return build.andi(shift_right(build, x, start, choose.chance(0.3)), (1 << width) - 1)
        case 1:
            return shift_right(
                build, build.shli(x, bits - start - width), bits - width, choose.chance(0.7)
            )
        case _:
            field = (1 << width) - 1 << start
            new = build.andi(
                build.shli(operands.opaque(build, x), start), rarely_off_by_one(build, field)
            )
            return build.ori(build.andi(x, ~field), new)


@PRODUCTIONS.idiom(is_wider_than_i1)
def lowest_bit(build: ProgramBuilder, x: Value) -> Value:
    """x & (x - 1), x & -x and their kin, and counts with a case for zero."""
    choose = build.choose
    if choose.chance(0.4):
        count = build.op(choose.pick((arith.CTTZ, arith.CTLZ, arith.CTPOP)), x)
        if choose.chance(0.5):
            return build.select(build.cmpi("ne", x, 0), count, choose.pick((x.type.bits, 0, -1)))
        return build.cmpi(
            choose.pick(arith.PREDICATES), count, choose.pick((1, 2, x.type.bits - 1))
        )
    other = (
        build.subi(build.like(0, x), x)
        if choose.chance(0.4)
        else build.addi(x, choose.pick((-1, 1)))
    )
    return build.binary(choose.pick(BITWISE), build.xori(x, -1) if choose.chance(0.2) else x, other)


@PRODUCTIONS.idiom(is_integer)
def blend(build: ProgramBuilder, x: Value) -> Value:
    """Arithmetic on an extended comparison, and (x & m) | (y & ~m)."""
    choose = build.choose
    mask = build.resize(operands.condition(build, x), x.type.bits, signed=choose.chance(0.7))
    if choose.chance(0.6):
        return build.op(choose.pick(TOTAL), *choose.shuffled((mask, x)))
    y = operands.second_operand(build, x)
    return build.ori(build.andi(x, mask), build.andi(y, build.xori(mask, -1)))


@PRODUCTIONS.idiom(is_wider_than_i1)
def two_comparisons(build: ProgramBuilder, x: Value) -> Value:
    """Range checks, and logic on masks."""
    first = compared(build, x)
    second = compared(build, x if build.choose.chance(0.7) else operands.opaque(build, x))
    if build.choose.chance(0.2):
        return build.select(first, second, 0)
    return build.binary(build.choose.pick(BITWISE), first, second)


@PRODUCTIONS.idiom(lambda type_: is_integer(type_) and type_.bits <= 32)
def join_halves(build: ProgramBuilder, x: Value) -> Value:
    """high << w | low."""
    low, high, _ = widened_pair(build, x, 2 * x.type.bits)
    amount = rarely_off_by_one(build, x.type.bits) % low.type.bits
    return build.binary(build.choose.pick((arith.ORI, arith.ADDI)), build.shli(high, amount), low)


@PRODUCTIONS.idiom(lambda type_: is_integer(type_) and type_.bits % 4 == 0)
def swap_parts(build: ProgramBuilder, x: Value) -> Value:
    """One round of a byte swap or a bit reversal."""
    bits = x.type.bits
    size = build.choose.pick([size for size in (8, 8, 16, 4, 2, 1) if bits % (2 * size) == 0])
    mask = (2**bits - 1) // (2**size + 1)
    down, up = build.andi(build.shrui(x, size), mask), build.shli(build.andi(x, mask), size)
    return build.ori(down, up)


@PRODUCTIONS.idiom(is_wider_than_i1)
def exact_quotient(build: ProgramBuilder, x: Value) -> Value:
    """Shift or divide away bits that are known to be zero. Random operands are never exact."""
    choose, zeros = build.choose, build.choose.between(1, x.type.bits - 1)
    multiple = build.shli(x, zeros) if choose.chance(0.5) else build.andi(x, -1 << zeros)
    kind = choose.pick((arith.SHRUI, arith.SHRSI, arith.DIVUI, arith.DIVSI))
    dropped = choose.pick((zeros, choose.between(1, zeros)))
    by = dropped if kind.shifts else choose.pick((1, -1) if kind.signed else (1,)) << dropped
    return build.op(kind, multiple, build.like(by, x), flags=("exact",))
