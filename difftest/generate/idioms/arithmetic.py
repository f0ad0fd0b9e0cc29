"""Idioms of casts, ranges, saturation, products and quotients."""

from difftest.generate import operands
from difftest.generate.builder import ProgramBuilder
from difftest.generate.constraints import operand_constraint
from difftest.generate.idioms.common import (
    BINARY,
    ORDERINGS,
    SHIFTS,
    TOTAL,
    UNARY,
    any_op,
    can_widen,
    compared,
    constant,
    is_wider_than_i1,
    limited,
    narrower,
    rarely_flipped,
    rarely_off_by_one,
    saturated,
    shift_right,
    widened_pair,
    with_constant,
)
from difftest.generate.productions import Productions, is_integer
from difftest.ir.ops import arith
from difftest.ir.program import Value
from difftest.ir.types import INDEX

PRODUCTIONS = Productions()


@PRODUCTIONS.idiom(is_integer)
def cast_chain(build: ProgramBuilder, x: Value) -> Value:
    start = x.type.element
    for _ in range(build.choose.between(1, 2)):
        x = operands.convert(build, x, build.types.element(build.choose, lambda e: e.kind == "int"))
    back = build.choose.chance(0.5)
    return operands.convert(build, x, start if back else build.types.element(build.choose))


@PRODUCTIONS.idiom(is_integer)
def through_index(build: ProgramBuilder, x: Value) -> Value:
    index = operands.convert(build, x, INDEX)
    if build.choose.chance(0.5):
        index = any_op(build, index)
    element = build.types.element(build.choose, lambda e: e.kind == "int")
    return operands.convert(build, index, build.choose.pick((element, x.type.element)))


@PRODUCTIONS.idiom(can_widen)
def extend_operate_truncate(build: ProgramBuilder, x: Value) -> Value:
    a, b, _ = widened_pair(build, x)
    choose, kind = build.choose, build.choose.pick(BINARY)
    if choose.chance(0.15):
        return build.cmpi(choose.pick(arith.PREDICATES), a, b)
    if kind.roles and choose.chance(0.6):
        b = operands.guard(build, b, operand_constraint(kind, 1, b.type.bits))
    result = build.binary(kind, a, b)
    return result if choose.chance(0.3) else build.resize(result, x.type.bits)


@PRODUCTIONS.idiom(is_wider_than_i1)
def truncate_operate_extend(build: ProgramBuilder, x: Value) -> Value:
    narrow = any_op(build, build.resize(x, narrower(build, x.type.bits)))
    if narrow.type.bits > 1 and build.choose.chance(0.3):
        narrow = build.resize(narrow, narrower(build, narrow.type.bits))
    return build.resize(narrow, x.type.bits, signed=build.choose.chance(0.5))


@PRODUCTIONS.idiom(is_wider_than_i1)
def limit_then_use(build: ProgramBuilder, x: Value) -> Value:
    choose, bounded = build.choose, limited(build, x)
    match choose.below(6):
        case 0:
            return build.cmpi(choose.pick(arith.PREDICATES), bounded, constant(build, x))
        case 1:
            return operands.convert(build, bounded, build.types.element(choose))
        case 2:
            return build.op(choose.pick(UNARY), bounded)
        case 3:
            return build.binary(
                choose.pick(BINARY), bounded, limited(build, operands.opaque(build, x))
            )
        case _:
            return any_op(build, bounded)


@PRODUCTIONS.idiom(is_wider_than_i1)
def constant_chain(build: ProgramBuilder, x: Value) -> Value:
    """(x op C1) op C2, and (x op C1) compared with C2: the commonest form of a rewrite."""
    choose, first = build.choose, build.choose.pick([*BINARY, *SHIFTS])
    inner = with_constant(build, first, x)
    if choose.chance(0.35):
        return build.cmpi(choose.pick(arith.PREDICATES), inner, constant(build, x))
    return with_constant(
        build, choose.pick((first, choose.pick(SHIFTS), choose.pick(BINARY))), inner
    )


@PRODUCTIONS.idiom(is_integer)
def same_value_twice(build: ProgramBuilder, x: Value) -> Value:
    """f(x) op x, or (x a y) op (x b y)."""
    choose, y = build.choose, operands.second_operand(build, x)
    first = build.binary(choose.pick(TOTAL), x, y) if choose.chance(0.7) else any_op(build, x)
    second = build.binary(choose.pick(TOTAL), x, y) if choose.chance(0.4) else x
    if choose.chance(0.25):
        return build.cmpi(choose.pick(arith.PREDICATES), first, second)
    return build.op(choose.pick(TOTAL), *choose.shuffled((first, second)))


@PRODUCTIONS.idiom(is_wider_than_i1)
def saturate(build: ProgramBuilder, x: Value) -> Value:
    return saturated(build, x, narrower(build, x.type.bits))


@PRODUCTIONS.idiom(is_wider_than_i1)
def saturating_sum(build: ProgramBuilder, x: Value) -> Value:
    choose = build.choose
    if can_widen(x.type) and choose.chance(0.5):
        a, b, _ = widened_pair(build, x)
        return saturated(
            build, build.binary(choose.pick((arith.ADDI, arith.SUBI)), a, b), x.type.bits
        )
    y = operands.second_operand(build, x)
    match choose.below(3):
        case 0:
            return build.subi(build.binary(arith.MAXUI, x, y), y)
        case 1:
            return build.select(build.cmpi(choose.pick(("ugt", "uge")), x, y), build.subi(x, y), 0)
        case _:
            total = build.addi(x, y)
            return build.select(build.cmpi(choose.pick(("uge", "uge", "ugt")), total, x), total, -1)


@PRODUCTIONS.idiom(lambda type_: is_wider_than_i1(type_) and type_.bits <= 32)
def multiply_high(build: ProgramBuilder, x: Value) -> Value:
    """With rounding it is the fixed-point product."""
    bits = x.type.bits
    a, b, signed = widened_pair(build, x, 2 * bits)
    product, amount = build.muli(a, b), build.choose.pick((bits, bits, bits - 1))
    if build.choose.chance(0.3):
        product = build.addi(product, 1 << amount - 1)
    high = shift_right(
        build, product, rarely_off_by_one(build, amount), rarely_flipped(build, signed)
    )
    return high if build.choose.chance(0.2) else build.resize(high, bits)


@PRODUCTIONS.idiom(is_wider_than_i1)
def average(build: ProgramBuilder, x: Value) -> Value:
    choose = build.choose
    if can_widen(x.type) and choose.chance(0.65):
        a, b, signed = widened_pair(build, x)
        total = (
            build.addi(build.addi(a, b), rarely_off_by_one(build, 1))
            if choose.chance(0.6)
            else build.addi(a, b)
        )
        return build.resize(
            shift_right(build, total, 1, rarely_flipped(build, signed)), x.type.bits
        )
    y = operands.second_operand(build, x)
    half = shift_right(build, build.xori(x, y), 1, choose.chance(0.5))
    if choose.chance(0.5):
        return build.subi(build.ori(x, y), half)
    return build.addi(build.andi(x, y), half)


@PRODUCTIONS.idiom(is_wider_than_i1)
def absolute_difference(build: ProgramBuilder, x: Value) -> Value:
    choose = build.choose
    if can_widen(x.type) and choose.chance(0.45):
        a, b, _ = widened_pair(build, x)
        distance = build.op(arith.ABSI, build.subi(a, b))
        return build.resize(distance, x.type.bits) if choose.chance(0.6) else distance
    y, signed = operands.second_operand(build, x), choose.chance(0.5)
    if choose.chance(0.5):
        return build.select(
            build.cmpi(choose.pick(ORDERINGS), x, y), build.subi(x, y), build.subi(y, x)
        )
    larger = build.binary(arith.MAXSI if signed else arith.MAXUI, x, y)
    return build.subi(
        larger, build.binary(arith.MINSI if rarely_flipped(build, signed) else arith.MINUI, x, y)
    )


@PRODUCTIONS.idiom(is_wider_than_i1)
def compare_and_select(build: ProgramBuilder, x: Value) -> Value:
    """Minimum, maximum and absolute value, and choices between two constants."""
    choose = build.choose
    match choose.below(4):
        case 0:
            negative = build.cmpi(
                choose.pick(("slt", "sgt", "sle")), x, rarely_off_by_one(build, 0)
            )
            return build.select(negative, *choose.shuffled((build.subi(build.like(0, x), x), x)))
        case 1:
            number, step = operands.number(choose, x.type.element), choose.pick((1, -1, 2, 8, -128))
            return build.select(compared(build, x), build.like(number, x), number + step)
        case 2:
            bound = operands.number(choose, x.type.element)
            holds = build.cmpi(choose.pick(arith.PREDICATES), x, bound + choose.pick((0, 1, -1)))
            return build.select(holds, any_op(build, x) if choose.chance(0.4) else x, bound)
        case _:
            y = operands.second_operand(build, x)
            return build.select(build.cmpi(choose.pick(ORDERINGS), x, y), *choose.shuffled((x, y)))


@PRODUCTIONS.idiom(is_wider_than_i1)
def sign(build: ProgramBuilder, x: Value) -> Value:
    """The sign of `x`, a three-way comparison, or the sign as a mask."""
    choose, bits = build.choose, x.type.bits
    if choose.chance(0.45):
        y = operands.second_operand(build, x) if choose.chance(0.5) else build.like(0, x)
        above, below = choose.pick((("sgt", "slt"), ("sgt", "slt"), ("ugt", "ult")))
        to = choose.pick((bits, build.types.element(choose, lambda e: e.kind == "int").bits))
        return build.subi(*(build.resize(build.cmpi(p, x, y), to) for p in (above, below)))
    mask = build.shrsi(x, rarely_off_by_one(build, bits - 1) % bits)
    if choose.chance(0.4):
        return build.subi(build.xori(x, mask), mask)
    return build.binary(choose.pick(TOTAL), mask, operands.second_operand(build, x))


@PRODUCTIONS.idiom(is_wider_than_i1)
def floor_modulo(build: ProgramBuilder, x: Value) -> Value:
    divisor = operands.second_operand(build, x, operand_constraint(arith.REMSI, 1, x.type.bits))
    rest = build.binary(arith.REMSI, x, divisor)
    return build.select(build.cmpi("slt", rest, 0), build.addi(rest, divisor), rest)


@PRODUCTIONS.idiom(is_wider_than_i1)
def divisibility(build: ProgramBuilder, x: Value) -> Value:
    """x % c == k, and x - x / y * y."""
    choose = build.choose
    if choose.chance(0.6):
        rest = with_constant(build, choose.pick((arith.REMUI, arith.REMSI)), x)
        return build.cmpi(choose.pick(("eq", "ne")), rest, choose.pick((0, 0, 0, 1, 2)))
    kind = choose.pick((arith.DIVUI, arith.DIVSI, arith.FLOORDIVSI))
    divisor = operands.second_operand(build, x, operand_constraint(kind, 1, x.type.bits))
    return build.subi(x, build.muli(build.binary(kind, x, divisor), divisor))
