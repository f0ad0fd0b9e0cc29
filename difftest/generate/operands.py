"""Finds or makes the operands that go with a step's subject."""

from random import Random

import numpy as np

from difftest.generate import ratios
from difftest.generate.builder import ProgramBuilder
from difftest.generate.choices import Choices
from difftest.generate.constraints import ANYTHING, Constraint
from difftest.generate.sampling import boundaries, satisfy
from difftest.generate.type_picker import Rejected
from difftest.ir.ops import arith, tensor, tosa, vector
from difftest.ir.program import Value
from difftest.ir.types import I1, INDEX, Element, Type, scalar


def number(choose: Choices, element: Element) -> int:
    """Unsigned bits of the kinds that rewrites look for."""
    bits = element.bits
    match choose.weighted(ratios.NUMBERS):
        case "boundary":
            made = choose.pick(boundaries(element))
        case "small":
            made = choose.between(1, 17) * (-1 if choose.chance(0.3) else 1)
        case "power":
            made = (1 << choose.below(bits)) * (-1 if choose.chance(0.2) else 1)
            made += choose.pick((0, 0, 0, 1))
        case "mask":
            made = (2 << choose.below(bits)) - 1 << choose.pick((0, 0, choose.below(bits)))
        case _:
            made = choose.bits(bits)
    return made & (1 << bits) - 1


def amount(choose: Choices, bound: int) -> int:
    """Below `bound`: often the last, the half, or a whole number of nibbles."""
    anywhere = choose.below(bound)
    return choose.pick(
        (anywhere, anywhere, anywhere, 1 % bound, bound - 1, bound // 2, anywhere & ~3)
    )


def numbers(
    choose: Choices, element: Element, count: int, constraint: Constraint = ANYTHING
) -> list[int]:
    """The elements of a constant: one if they are all equal."""

    def one() -> int:
        return (
            amount(choose, constraint.below)
            if constraint.bounds(element.bits)
            else number(choose, element)
        )

    made = [one()]
    match choose.weighted(ratios.CONSTANTS) if count > 1 else "splat":
        case "varied":
            made += [one() for _ in range(min(count, 12) - 1)]
            made += Random(choose.seed()).choices(made, k=count - len(made))
        case "nearly splat":
            made *= count
            made[choose.below(count)] = one()
        case "alternating":
            run, pair = choose.pick((1, 2, count // 2)), (made[0], one())
            made = [pair[at // run % 2] for at in range(count)]
    if constraint != ANYTHING:
        made = satisfy(np.array([made], np.uint64), element.bits, constraint)[0].tolist()
    return made


def literal(
    build: ProgramBuilder, elements: list[int], type_: Type, *, in_tosa: bool = False
) -> Value:
    if in_tosa and build.has(tosa.CONST):
        value = tuple(elements[:1] if len(set(elements)) == 1 else elements)
        return build.append(tosa.CONST, (), (type_,), (("value", value),))[0]
    return build.constant(elements, type_)


def constant(
    build: ProgramBuilder, type_: Type, constraint: Constraint = ANYTHING, *, in_tosa: bool = False
) -> Value:
    elements = numbers(build.choose, type_.element, type_.count, constraint)
    return literal(build, elements, type_, in_tosa=in_tosa)


def fresh(build: ProgramBuilder, type_: Type, constraint: Constraint = ANYTHING) -> Value:
    """A new argument, or a constant where there can be none."""
    allowed = build.types.allows(type_)
    if type_.is_scalar and not allowed:
        with build.outside_subset():
            return constant(build, type_, constraint)
    crowded = len(build.arguments) >= ratios.MOST_ARGUMENTS and build.has(arith.CONSTANT)
    if type_.is_static and allowed and (build.constants_only or crowded):
        return constant(build, type_, constraint)
    return build.argument(type_)


def _earlier(build: ProgramBuilder, candidates: list[Value]) -> Value:
    unused = [value for value in candidates if value in build.unused]
    return build.choose.pick((unused or candidates)[::-1])


def of_type(
    build: ProgramBuilder, type_: Type, constraint: Constraint = ANYTHING, *, in_tosa: bool = False
) -> Value:
    """Any value of a static type."""
    source = build.choose.weighted(ratios.OPERANDS)
    earlier = [value for value in build.pool if value.type is type_]
    if earlier and source == "earlier" and constraint == ANYTHING:
        return _earlier(build, earlier)
    if source == "constant" and build.has(arith.CONSTANT) and build.types.allows(type_):
        return constant(build, type_, constraint, in_tosa=in_tosa)
    return fresh(build, type_, constraint)


def convert(build: ProgramBuilder, value: Value, element: Element) -> Value:
    """Cast to `element`, signed or unsigned."""
    old, to, signed = value.type.element, value.type.with_element(element), build.choose.chance(0.5)
    kinds = {old.kind, element.kind}
    if old == element:
        return value
    if kinds == {"int"}:
        return build.resize(value, element.bits, signed=signed)
    if kinds == {"int", "index"}:
        return build.op(arith.INDEX_CAST if signed else arith.INDEX_CASTUI, value, to=to)
    if old.bits == element.bits and "index" not in kinds:
        return build.op(arith.BITCAST, value, to=to)
    raise Rejected


def guard(build: ProgramBuilder, value: Value, constraint: Constraint) -> Value:
    """Bring `value` into range with one op."""
    if constraint.bounds(value.type.bits):
        bound = constraint.below
        if build.choose.chance(0.3):
            bound = build.choose.between(1, bound)
        kind = build.choose.pick((arith.ANDI, arith.MINUI, arith.REMUI))
        return build.binary(kind, value, bound if kind is arith.REMUI else bound - 1)
    if constraint.nonzero:
        return build.binary(build.choose.pick((arith.ORI, arith.MAXUI, arith.MAXSI)), value, 1)
    return value


def _splat(build: ProgramBuilder, like: Value, constraint: Constraint) -> Value:
    """One run-time scalar in every element."""
    element = like.type.element
    filler = fresh(build, scalar(element), constraint)
    if like.type.container == "vector":
        return build.op(vector.BROADCAST, filler, to=like.type)
    return filler if like.type.is_scalar else build.sized_like(like, tensor.SPLAT, element, filler)


def opaque(build: ProgramBuilder, like: Value, constraint: Constraint = ANYTHING) -> Value:
    """A value of the type and sizes of `like` that the compiler cannot see."""
    if build.has_argument_sizes(like):
        return fresh(build, like.type, constraint)
    return _splat(build, like, constraint)


def second_operand(
    build: ProgramBuilder, like: Value, constraint: Constraint = ANYTHING, *, in_tosa: bool = False
) -> Value:
    """A second operand, of the type and sizes of `like`."""
    choose, type_ = build.choose, like.type
    unsafe = constraint.nonzero or constraint.bounds(type_.bits)
    source = choose.weighted(ratios.UNSAFE_OPERANDS if unsafe else ratios.OPERANDS)
    others = [value for value in build.pool if value != like and build.same_sizes(value, like)]
    waiting = [value for value in others if value in build.unused]
    if waiting and not unsafe and choose.chance(ratios.JOIN):
        return convert(build, waiting[-1], type_.element)
    others = [value for value in others if value.type is type_]
    if source == "same":
        return like
    if source == "earlier" and others:
        return _earlier(build, others)
    if source == "guarded":
        return guard(build, _earlier(build, others) if others else opaque(build, like), constraint)
    if source == "splat":
        return _splat(build, like, constraint)
    if source == "constant" and type_.is_static:
        return constant(build, type_, constraint, in_tosa=in_tosa)
    if source == "constant":
        return build.like(numbers(choose, type_.element, 1, constraint)[0], like)
    return opaque(build, like, constraint)


def condition(build: ProgramBuilder, like: Value) -> Value:
    """An i1 for each element of `like`."""
    type_ = like.type.with_element(I1)
    earlier = [
        v for v in build.pool + build.unused if v.type is type_ and build.same_sizes(v, like)
    ]
    if earlier and build.choose.chance(0.6):
        return _earlier(build, earlier)
    if like.type.element.kind != "float" and build.has(arith.CMPI) and build.choose.chance(0.45):
        return build.cmpi(build.choose.pick(arith.PREDICATES), like, second_operand(build, like))
    if not build.has_argument_sizes(like):
        raise Rejected
    return conditions(build, type_)


def conditions(build: ProgramBuilder, type_: Type) -> Value:
    if build.types.allows(type_) and type_.is_static:
        return of_type(build, type_)
    with build.outside_subset():
        return build.argument(type_)


def position(build: ProgramBuilder, extent: int | None) -> Value:
    """An index operand below `extent`, which is None if only known at run time."""
    choose, type_ = build.choose, scalar(INDEX)
    if choose.chance(0.2) or build.constants_only:
        return build.index(amount(choose, extent or 2))
    integers = [v for v in build.pool if v.type.is_scalar and v.type.element.kind == "int"]
    if extent and integers and choose.chance(0.5):
        bounded = guard(build, _earlier(build, integers), Constraint(below=extent))
        with build.outside_subset():
            return build.op(arith.INDEX_CASTUI, bounded, to=type_)
    with build.outside_subset():
        return build.argument(type_)
