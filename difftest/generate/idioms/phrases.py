"""The parts that idioms share."""

from difftest.generate import operands, ratios
from difftest.generate.demands import ANYTHING, Demand, operand_demand
from difftest.generate.draft import Draft
from difftest.generate.moves import is_integer
from difftest.ir.ops import LANGUAGE, arith
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Value
from difftest.ir.types import Type

BINARY = [kind for kind in LANGUAGE.values() if kind.family == "binary"]
TOTAL = [kind for kind in BINARY if not kind.roles]
SHIFTS = (arith.SHRUI, arith.SHLI, arith.SHRSI)
BITWISE = (arith.ANDI, arith.ORI, arith.XORI)
UNARY = [kind for kind in LANGUAGE.values() if kind.family == "unary"]
ORDERINGS = arith.PREDICATES[2:]


def has_bits(type_: Type) -> bool:
    return is_integer(type_) and type_.bits > 1


def can_widen(type_: Type) -> bool:
    return is_integer(type_) and type_.bits < 64


def wider(draft: Draft, bits: int, least: int = 0) -> int:
    """A width above `bits`, most often the double."""
    if 2 * bits <= 64 and bits > 1 and draft.dice.chance(0.5):
        return 2 * bits
    least = max(least, bits + 1)
    return draft.palette.element(draft.dice, lambda e: e.kind == "int" and e.bits >= least).bits


def narrower(draft: Draft, bits: int) -> int:
    if bits % 2 == 0 and draft.dice.chance(0.4):
        return bits // 2
    return draft.palette.element(draft.dice, lambda e: e.kind == "int" and e.bits < bits).bits


def near(draft: Draft, number: int) -> int:
    return number + draft.dice.pick((1, -1)) if draft.dice.chance(ratios.NEAR_MISS) else number


def mostly(draft: Draft, truth: bool) -> bool:
    return truth != draft.dice.chance(ratios.NEAR_MISS)


def constant(draft: Draft, like: Value, demand: Demand = ANYTHING) -> Value:
    if like.type.is_static:
        return operands.constant(draft, like.type, demand)
    return draft.like(operands.numbers(draft.dice, like.type.element, 1, demand)[0], like)


def with_constant(draft: Draft, kind: OpKind, x: Value) -> Value:
    return draft.binary(kind, x, constant(draft, x, operand_demand(kind, 1, x.type.bits)))


def any_op(draft: Draft, x: Value) -> Value:
    kind = draft.dice.pick(BINARY)
    return draft.binary(kind, x, operands.beside(draft, x, operand_demand(kind, 1, x.type.bits)))


def compared(draft: Draft, x: Value) -> Value:
    """A mask from `x`, often from its sign."""
    if draft.dice.chance(0.3):
        return draft.cmpi(*draft.dice.pick((("slt", x, 0), ("sgt", x, -1), ("ne", x, 0))))
    return draft.cmpi(draft.dice.pick(arith.PREDICATES), x, operands.beside(draft, x))


def widened_pair(draft: Draft, x: Value, least: int = 0) -> tuple[Value, Value, bool]:
    """`x` and another value of its type, extended alike, and whether as signed."""
    bits, signed = wider(draft, x.type.bits, least), draft.dice.chance(0.5)
    a = draft.resize(x, bits, signed=signed)
    if draft.dice.chance(0.25):
        small = operands.number(draft.dice, x.type.element)
        return a, draft.like(small - signed * (small >> x.type.bits - 1 << x.type.bits), a), signed
    return a, draft.resize(operands.opaque(draft, x), bits, signed=mostly(draft, signed)), signed


def shift_right(draft: Draft, x: Value, amount: int, signed: bool) -> Value:
    return draft.binary(arith.SHRSI if signed else arith.SHRUI, x, amount % x.type.bits)


def _clamp(draft: Draft, x: Value, low: int, high: int) -> Value:
    for kind, bound in draft.dice.shuffled(((arith.MAXSI, low), (arith.MINSI, high))):
        x = draft.binary(kind, x, near(draft, bound))
    return x


def saturated(draft: Draft, x: Value, bits: int) -> Value:
    half = 1 << bits - 1
    match draft.dice.below(3):
        case 0:
            x = _clamp(draft, x, -half, half - 1)
        case 1:
            x = _clamp(draft, x, 0, 2 * half - 1)
        case _:
            x = draft.binary(arith.MINUI, x, near(draft, 2 * half - 1))
    return draft.resize(x, bits)


def limited(draft: Draft, x: Value) -> Value:
    """`x` with a range that an analysis can see."""
    if draft.dice.chance(0.25):
        low = operands.number(draft.dice, x.type.element)
        return _clamp(draft, x, low, low + operands.number(draft.dice, x.type.element) % 300)
    kinds = (arith.ANDI, arith.MINUI, arith.SHRUI, arith.SHRSI, arith.REMUI, arith.REMSI)
    kind = draft.dice.pick((*kinds, arith.MINSI, arith.MAXSI, arith.ORI, arith.MAXUI, arith.DIVSI))
    return with_constant(draft, kind, x)
