"""The parts that idioms share."""

from difftest.generate import operands, ratios
from difftest.generate.builder import ProgramBuilder, accepts
from difftest.generate.constraints import ANYTHING, Constraint, operand_constraint
from difftest.generate.productions import is_integer
from difftest.ir.ops import STRAIGHT_LINE, arith
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Value
from difftest.ir.types import I8, Type, scalar

_INTEGER_OPS = [
    kind
    for kind in STRAIGHT_LINE.values()
    if kind.same_type and not kind.attributes and accepts(kind, (scalar(I8),) * kind.arity)
]
UNARY = [kind for kind in _INTEGER_OPS if kind.arity == 1]
BINARY = [kind for kind in _INTEGER_OPS if kind.arity == 2]
TOTAL = [kind for kind in BINARY if not kind.roles]
"""The binary ops that are defined on all operands."""
SHIFTS = [kind for kind in BINARY if kind.shifts]
BITWISE = (arith.ANDI, arith.ORI, arith.XORI)
ORDERINGS = arith.PREDICATES[2:]


def is_wider_than_i1(type_: Type) -> bool:
    return is_integer(type_) and type_.bits > 1


def can_widen(type_: Type) -> bool:
    return is_integer(type_) and type_.bits < 64


def wider(build: ProgramBuilder, bits: int, least: int = 0) -> int:
    """A width above `bits`, most often the double."""
    if 2 * bits <= 64 and bits > 1 and build.choose.chance(0.5):
        return 2 * bits
    least = max(least, bits + 1)
    return build.types.element(build.choose, lambda e: e.kind == "int" and e.bits >= least).bits


def narrower(build: ProgramBuilder, bits: int) -> int:
    if bits % 2 == 0 and build.choose.chance(0.4):
        return bits // 2
    return build.types.element(build.choose, lambda e: e.kind == "int" and e.bits < bits).bits


def rarely_off_by_one(build: ProgramBuilder, number: int) -> int:
    return number + build.choose.pick((1, -1)) if build.choose.chance(ratios.NEAR_MISS) else number


def rarely_flipped(build: ProgramBuilder, truth: bool) -> bool:
    return truth != build.choose.chance(ratios.NEAR_MISS)


def constant(build: ProgramBuilder, like: Value, constraint: Constraint = ANYTHING) -> Value:
    if like.type.is_static:
        return operands.constant(build, like.type, constraint)
    return build.like(operands.numbers(build.choose, like.type.element, 1, constraint)[0], like)


def with_constant(build: ProgramBuilder, kind: OpKind, x: Value) -> Value:
    return build.binary(kind, x, constant(build, x, operand_constraint(kind, 1, x.type.bits)))


def any_op(build: ProgramBuilder, x: Value) -> Value:
    kind = build.choose.pick(BINARY)
    return build.binary(
        kind, x, operands.second_operand(build, x, operand_constraint(kind, 1, x.type.bits))
    )


def compared(build: ProgramBuilder, x: Value) -> Value:
    """A mask from `x`, often from its sign."""
    if build.choose.chance(0.3):
        return build.cmpi(*build.choose.pick((("slt", x, 0), ("sgt", x, -1), ("ne", x, 0))))
    return build.cmpi(build.choose.pick(arith.PREDICATES), x, operands.second_operand(build, x))


def widened_pair(build: ProgramBuilder, x: Value, least: int = 0) -> tuple[Value, Value, bool]:
    """`x` and another value of its type, extended alike, and whether as signed."""
    bits, signed = wider(build, x.type.bits, least), build.choose.chance(0.5)
    a = build.resize(x, bits, signed=signed)
    if build.choose.chance(0.25):
        small = operands.number(build.choose, x.type.element)
        return a, build.like(small - signed * (small >> x.type.bits - 1 << x.type.bits), a), signed
    return (
        a,
        build.resize(operands.opaque(build, x), bits, signed=rarely_flipped(build, signed)),
        signed,
    )


def shift_right(build: ProgramBuilder, x: Value, amount: int, signed: bool) -> Value:
    return build.binary(arith.SHRSI if signed else arith.SHRUI, x, amount % x.type.bits)


def _clamp(build: ProgramBuilder, x: Value, low: int, high: int) -> Value:
    for kind, bound in build.choose.shuffled(((arith.MAXSI, low), (arith.MINSI, high))):
        x = build.binary(kind, x, rarely_off_by_one(build, bound))
    return x


def saturated(build: ProgramBuilder, x: Value, bits: int) -> Value:
    half = 1 << bits - 1
    match build.choose.below(3):
        case 0:
            x = _clamp(build, x, -half, half - 1)
        case 1:
            x = _clamp(build, x, 0, 2 * half - 1)
        case _:
            x = build.binary(arith.MINUI, x, rarely_off_by_one(build, 2 * half - 1))
    return build.resize(x, bits)


def limited(build: ProgramBuilder, x: Value) -> Value:
    """`x` with a range that an analysis can see."""
    if build.choose.chance(0.25):
        low = operands.number(build.choose, x.type.element)
        return _clamp(build, x, low, low + operands.number(build.choose, x.type.element) % 300)
    kinds = (arith.ANDI, arith.MINUI, arith.SHRUI, arith.SHRSI, arith.REMUI, arith.REMSI)
    kind = build.choose.pick(
        (*kinds, arith.MINSI, arith.MAXSI, arith.ORI, arith.MAXUI, arith.DIVSI)
    )
    return with_constant(build, kind, x)
