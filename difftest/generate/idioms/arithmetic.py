"""Idioms of casts, ranges, saturation, products and quotients."""

from difftest.generate import operands
from difftest.generate.demands import operand_demand
from difftest.generate.draft import Draft
from difftest.generate.idioms.phrases import (
    BINARY,
    ORDERINGS,
    SHIFTS,
    TOTAL,
    UNARY,
    any_op,
    can_widen,
    compared,
    constant,
    has_bits,
    limited,
    mostly,
    narrower,
    near,
    saturated,
    shift_right,
    widened_pair,
    with_constant,
)
from difftest.generate.moves import Moves, is_integer
from difftest.ir.ops import arith
from difftest.ir.program import Value
from difftest.ir.types import INDEX

MOVES = Moves()


@MOVES.idiom(is_integer)
def cast_chain(draft: Draft, x: Value) -> Value:
    start = x.type.element
    for _ in range(draft.dice.between(1, 2)):
        x = operands.convert(draft, x, draft.palette.element(draft.dice, lambda e: e.kind == "int"))
    back = draft.dice.chance(0.5)
    return operands.convert(draft, x, start if back else draft.palette.element(draft.dice))


@MOVES.idiom(is_integer)
def through_index(draft: Draft, x: Value) -> Value:
    index = operands.convert(draft, x, INDEX)
    if draft.dice.chance(0.5):
        index = any_op(draft, index)
    element = draft.palette.element(draft.dice, lambda e: e.kind == "int")
    return operands.convert(draft, index, draft.dice.pick((element, x.type.element)))


@MOVES.idiom(can_widen)
def extend_operate_truncate(draft: Draft, x: Value) -> Value:
    a, b, _ = widened_pair(draft, x)
    dice, kind = draft.dice, draft.dice.pick(BINARY)
    if dice.chance(0.15):
        return draft.cmpi(dice.pick(arith.PREDICATES), a, b)
    if kind.roles and dice.chance(0.6):
        b = operands.guard(draft, b, operand_demand(kind, 1, b.type.bits))
    result = draft.binary(kind, a, b)
    return result if dice.chance(0.3) else draft.resize(result, x.type.bits)


@MOVES.idiom(has_bits)
def truncate_operate_extend(draft: Draft, x: Value) -> Value:
    narrow = any_op(draft, draft.resize(x, narrower(draft, x.type.bits)))
    if narrow.type.bits > 1 and draft.dice.chance(0.3):
        narrow = draft.resize(narrow, narrower(draft, narrow.type.bits))
    return draft.resize(narrow, x.type.bits, signed=draft.dice.chance(0.5))


@MOVES.idiom(has_bits)
def limit_then_use(draft: Draft, x: Value) -> Value:
    dice, bounded = draft.dice, limited(draft, x)
    match dice.below(6):
        case 0:
            return draft.cmpi(dice.pick(arith.PREDICATES), bounded, constant(draft, x))
        case 1:
            return operands.convert(draft, bounded, draft.palette.element(dice))
        case 2:
            return draft.op(dice.pick(UNARY), bounded)
        case 3:
            return draft.binary(
                dice.pick(BINARY), bounded, limited(draft, operands.opaque(draft, x))
            )
        case _:
            return any_op(draft, bounded)


@MOVES.idiom(has_bits)
def constant_chain(draft: Draft, x: Value) -> Value:
    """(x op C1) op C2, and (x op C1) compared with C2: the commonest form of a rewrite."""
    dice, first = draft.dice, draft.dice.pick([*BINARY, *SHIFTS])
    inner = with_constant(draft, first, x)
    if dice.chance(0.35):
        return draft.cmpi(dice.pick(arith.PREDICATES), inner, constant(draft, x))
    return with_constant(draft, dice.pick((first, dice.pick(SHIFTS), dice.pick(BINARY))), inner)


@MOVES.idiom(is_integer)
def same_value_twice(draft: Draft, x: Value) -> Value:
    """f(x) op x, or (x a y) op (x b y)."""
    dice, y = draft.dice, operands.beside(draft, x)
    first = draft.binary(dice.pick(TOTAL), x, y) if dice.chance(0.7) else any_op(draft, x)
    second = draft.binary(dice.pick(TOTAL), x, y) if dice.chance(0.4) else x
    if dice.chance(0.25):
        return draft.cmpi(dice.pick(arith.PREDICATES), first, second)
    return draft.op(dice.pick(TOTAL), *dice.shuffled((first, second)))


@MOVES.idiom(has_bits)
def saturate(draft: Draft, x: Value) -> Value:
    return saturated(draft, x, narrower(draft, x.type.bits))


@MOVES.idiom(has_bits)
def saturating_sum(draft: Draft, x: Value) -> Value:
    dice = draft.dice
    if can_widen(x.type) and dice.chance(0.5):
        a, b, _ = widened_pair(draft, x)
        return saturated(
            draft, draft.binary(dice.pick((arith.ADDI, arith.SUBI)), a, b), x.type.bits
        )
    y = operands.beside(draft, x)
    match dice.below(3):
        case 0:
            return draft.subi(draft.binary(arith.MAXUI, x, y), y)
        case 1:
            return draft.select(draft.cmpi(dice.pick(("ugt", "uge")), x, y), draft.subi(x, y), 0)
        case _:
            total = draft.addi(x, y)
            return draft.select(draft.cmpi(dice.pick(("uge", "uge", "ugt")), total, x), total, -1)


@MOVES.idiom(lambda type_: has_bits(type_) and type_.bits <= 32)
def multiply_high(draft: Draft, x: Value) -> Value:
    """With rounding it is the fixed-point product."""
    bits = x.type.bits
    a, b, signed = widened_pair(draft, x, 2 * bits)
    product, amount = draft.muli(a, b), draft.dice.pick((bits, bits, bits - 1))
    if draft.dice.chance(0.3):
        product = draft.addi(product, 1 << amount - 1)
    high = shift_right(draft, product, near(draft, amount), mostly(draft, signed))
    return high if draft.dice.chance(0.2) else draft.resize(high, bits)


@MOVES.idiom(has_bits)
def average(draft: Draft, x: Value) -> Value:
    dice = draft.dice
    if can_widen(x.type) and dice.chance(0.65):
        a, b, signed = widened_pair(draft, x)
        total = (
            draft.addi(draft.addi(a, b), near(draft, 1)) if dice.chance(0.6) else draft.addi(a, b)
        )
        return draft.resize(shift_right(draft, total, 1, mostly(draft, signed)), x.type.bits)
    y = operands.beside(draft, x)
    half = shift_right(draft, draft.xori(x, y), 1, dice.chance(0.5))
    if dice.chance(0.5):
        return draft.subi(draft.ori(x, y), half)
    return draft.addi(draft.andi(x, y), half)


@MOVES.idiom(has_bits)
def absolute_difference(draft: Draft, x: Value) -> Value:
    dice = draft.dice
    if can_widen(x.type) and dice.chance(0.45):
        a, b, _ = widened_pair(draft, x)
        distance = draft.op(arith.ABSI, draft.subi(a, b))
        return draft.resize(distance, x.type.bits) if dice.chance(0.6) else distance
    y, signed = operands.beside(draft, x), dice.chance(0.5)
    if dice.chance(0.5):
        return draft.select(
            draft.cmpi(dice.pick(ORDERINGS), x, y), draft.subi(x, y), draft.subi(y, x)
        )
    larger = draft.binary(arith.MAXSI if signed else arith.MAXUI, x, y)
    return draft.subi(
        larger, draft.binary(arith.MINSI if mostly(draft, signed) else arith.MINUI, x, y)
    )


@MOVES.idiom(has_bits)
def compare_and_select(draft: Draft, x: Value) -> Value:
    """Minimum, maximum and absolute value, and choices between two constants."""
    dice = draft.dice
    match dice.below(4):
        case 0:
            negative = draft.cmpi(dice.pick(("slt", "sgt", "sle")), x, near(draft, 0))
            return draft.select(negative, *dice.shuffled((draft.subi(draft.like(0, x), x), x)))
        case 1:
            number, step = operands.number(dice, x.type.element), dice.pick((1, -1, 2, 8, -128))
            return draft.select(compared(draft, x), draft.like(number, x), number + step)
        case 2:
            bound = operands.number(dice, x.type.element)
            holds = draft.cmpi(dice.pick(arith.PREDICATES), x, bound + dice.pick((0, 1, -1)))
            return draft.select(holds, any_op(draft, x) if dice.chance(0.4) else x, bound)
        case _:
            y = operands.beside(draft, x)
            return draft.select(draft.cmpi(dice.pick(ORDERINGS), x, y), *dice.shuffled((x, y)))


@MOVES.idiom(has_bits)
def sign(draft: Draft, x: Value) -> Value:
    """The sign of `x`, a three-way comparison, or the sign as a mask."""
    dice, bits = draft.dice, x.type.bits
    if dice.chance(0.45):
        y = operands.beside(draft, x) if dice.chance(0.5) else draft.like(0, x)
        above, below = dice.pick((("sgt", "slt"), ("sgt", "slt"), ("ugt", "ult")))
        to = dice.pick((bits, draft.palette.element(dice, lambda e: e.kind == "int").bits))
        return draft.subi(*(draft.resize(draft.cmpi(p, x, y), to) for p in (above, below)))
    mask = draft.shrsi(x, near(draft, bits - 1) % bits)
    if dice.chance(0.4):
        return draft.subi(draft.xori(x, mask), mask)
    return draft.binary(dice.pick(TOTAL), mask, operands.beside(draft, x))


@MOVES.idiom(has_bits)
def floor_modulo(draft: Draft, x: Value) -> Value:
    divisor = operands.beside(draft, x, operand_demand(arith.REMSI, 1, x.type.bits))
    rest = draft.binary(arith.REMSI, x, divisor)
    return draft.select(draft.cmpi("slt", rest, 0), draft.addi(rest, divisor), rest)


@MOVES.idiom(has_bits)
def divisibility(draft: Draft, x: Value) -> Value:
    """x % c == k, and x - x / y * y."""
    dice = draft.dice
    if dice.chance(0.6):
        rest = with_constant(draft, dice.pick((arith.REMUI, arith.REMSI)), x)
        return draft.cmpi(dice.pick(("eq", "ne")), rest, dice.pick((0, 0, 0, 1, 2)))
    kind = dice.pick((arith.DIVUI, arith.DIVSI, arith.FLOORDIVSI))
    divisor = operands.beside(draft, x, operand_demand(kind, 1, x.type.bits))
    return draft.subi(x, draft.muli(draft.binary(kind, x, divisor), divisor))
