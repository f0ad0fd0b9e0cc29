"""Finds or makes the operands that go beside a step's subject."""

import numpy as np

from difftest.generate import ratios
from difftest.generate.demands import ANYTHING, Demand
from difftest.generate.dice import Dice
from difftest.generate.draft import Draft
from difftest.generate.palette import Rejected
from difftest.generate.values import boundaries, satisfy
from difftest.ir.ops import arith, tensor, tosa, vector
from difftest.ir.program import Value
from difftest.ir.types import I1, INDEX, Element, Type, scalar


def number(dice: Dice, element: Element) -> int:
    """Unsigned bits of the kinds that rewrites look for."""
    bits = element.bits
    match dice.weighted(ratios.NUMBERS):
        case "boundary":
            made = dice.pick(boundaries(element))
        case "small":
            made = dice.between(1, 17) * (-1 if dice.chance(0.3) else 1)
        case "power":
            made = (1 << dice.below(bits)) * (-1 if dice.chance(0.2) else 1)
            made += dice.pick((0, 0, 0, 1))
        case "mask":
            made = (2 << dice.below(bits)) - 1 << dice.pick((0, 0, dice.below(bits)))
        case _:
            made = dice.bits(bits)
    return made & (1 << bits) - 1


def amount(dice: Dice, bound: int) -> int:
    """Below `bound`: often the last, the half, or a whole number of nibbles."""
    anywhere = dice.below(bound)
    return dice.pick(
        (anywhere, anywhere, anywhere, 1 % bound, bound - 1, bound // 2, anywhere & ~3)
    )


def numbers(dice: Dice, element: Element, count: int, demand: Demand = ANYTHING) -> list[int]:
    """The elements of a constant: one if they are all equal."""

    def one() -> int:
        return amount(dice, demand.below) if demand.bounds(element.bits) else number(dice, element)

    made = [one()]
    match dice.weighted(ratios.CONSTANTS) if count > 1 else "splat":
        case "lanes":
            made += [one() for _ in range(min(count, 12) - 1)]
            made += [dice.pick(made) for _ in range(count - len(made))]
        case "nearly splat":
            made *= count
            made[dice.below(count)] = one()
        case "alternating":
            run, pair = dice.pick((1, 2, count // 2)), (made[0], one())
            made = [pair[at // run % 2] for at in range(count)]
    if demand != ANYTHING:
        made = satisfy(np.array([made], np.uint64), element.bits, demand)[0].tolist()
    return made


def literal(draft: Draft, elements: list[int], type_: Type, *, in_tosa: bool = False) -> Value:
    if in_tosa and draft.has(tosa.CONST):
        value = tuple(elements[:1] if len(set(elements)) == 1 else elements)
        return draft.append(tosa.CONST, (), (type_,), (("value", value),))[0]
    return draft.constant(elements, type_)


def constant(
    draft: Draft, type_: Type, demand: Demand = ANYTHING, *, in_tosa: bool = False
) -> Value:
    elements = numbers(draft.dice, type_.element, type_.count, demand)
    return literal(draft, elements, type_, in_tosa=in_tosa)


def fresh(draft: Draft, type_: Type, demand: Demand = ANYTHING) -> Value:
    """A new argument, or a constant where there can be none."""
    allowed = draft.palette.allows(type_)
    if type_.is_scalar and not allowed:
        with draft.indispensable():
            return constant(draft, type_, demand)
    crowded = len(draft.arguments) >= ratios.MOST_ARGUMENTS and draft.has(arith.CONSTANT)
    if type_.is_static and allowed and (draft.folding or crowded):
        return constant(draft, type_, demand)
    return draft.argument(type_)


def _earlier(draft: Draft, candidates: list[Value]) -> Value:
    unused = [value for value in candidates if value in draft.unused]
    return draft.dice.pick((unused or candidates)[::-1])


def of_type(
    draft: Draft, type_: Type, demand: Demand = ANYTHING, *, in_tosa: bool = False
) -> Value:
    """Any value of a static type."""
    source = draft.dice.weighted(ratios.OPERANDS)
    earlier = [value for value in draft.pool if value.type is type_]
    if earlier and source == "earlier" and demand == ANYTHING:
        return _earlier(draft, earlier)
    if source == "constant" and draft.has(arith.CONSTANT) and draft.palette.allows(type_):
        return constant(draft, type_, demand, in_tosa=in_tosa)
    return fresh(draft, type_, demand)


def convert(draft: Draft, value: Value, element: Element) -> Value:
    """Cast to `element`, signed or unsigned."""
    old, to, signed = value.type.element, value.type.with_element(element), draft.dice.chance(0.5)
    kinds = {old.kind, element.kind}
    if old == element:
        return value
    if kinds == {"int"}:
        return draft.resize(value, element.bits, signed=signed)
    if kinds == {"int", "index"}:
        return draft.op(arith.INDEX_CAST if signed else arith.INDEX_CASTUI, value, to=to)
    if old.bits == element.bits and "index" not in kinds:
        return draft.op(arith.BITCAST, value, to=to)
    raise Rejected


def guard(draft: Draft, value: Value, demand: Demand) -> Value:
    """Bring `value` into range with one op."""
    if demand.bounds(value.type.bits):
        bound = demand.below
        if draft.dice.chance(0.3):
            bound = draft.dice.between(1, bound)
        kind = draft.dice.pick((arith.ANDI, arith.MINUI, arith.REMUI))
        return draft.binary(kind, value, bound if kind is arith.REMUI else bound - 1)
    if demand.nonzero:
        return draft.binary(draft.dice.pick((arith.ORI, arith.MAXUI, arith.MAXSI)), value, 1)
    return value


def _splat(draft: Draft, like: Value, demand: Demand) -> Value:
    """One run-time scalar in every lane."""
    element = like.type.element
    lane = fresh(draft, scalar(element), demand)
    if like.type.container == "vector":
        return draft.op(vector.BROADCAST, lane, to=like.type)
    return lane if like.type.is_scalar else draft.sized_like(like, tensor.SPLAT, element, lane)


def opaque(draft: Draft, like: Value, demand: Demand = ANYTHING) -> Value:
    """A value of the type and sizes of `like` that the compiler cannot see."""
    if draft.has_argument_sizes(like):
        return fresh(draft, like.type, demand)
    return _splat(draft, like, demand)


def beside(draft: Draft, like: Value, demand: Demand = ANYTHING, *, in_tosa: bool = False) -> Value:
    """A second operand, of the type and sizes of `like`."""
    dice, type_ = draft.dice, like.type
    unsafe = demand.nonzero or demand.bounds(type_.bits)
    source = dice.weighted(ratios.UNSAFE_OPERANDS if unsafe else ratios.OPERANDS)
    others = [value for value in draft.pool if value != like and draft.same_sizes(value, like)]
    waiting = [value for value in others if value in draft.unused]
    if waiting and not unsafe and dice.chance(ratios.JOIN):
        return convert(draft, waiting[-1], type_.element)
    others = [value for value in others if value.type is type_]
    if source == "same":
        return like
    if source == "earlier" and others:
        return _earlier(draft, others)
    if source == "guarded":
        return guard(draft, _earlier(draft, others) if others else opaque(draft, like), demand)
    if source == "splat":
        return _splat(draft, like, demand)
    if source == "constant" and type_.is_static:
        return constant(draft, type_, demand, in_tosa=in_tosa)
    if source == "constant":
        return draft.like(numbers(dice, type_.element, 1, demand)[0], like)
    return opaque(draft, like, demand)


def condition(draft: Draft, like: Value) -> Value:
    """An i1 for each element of `like`."""
    type_ = like.type.with_element(I1)
    earlier = [
        v for v in draft.pool + draft.unused if v.type is type_ and draft.same_sizes(v, like)
    ]
    if earlier and draft.dice.chance(0.6):
        return _earlier(draft, earlier)
    if like.type.element.kind != "float" and draft.has(arith.CMPI) and draft.dice.chance(0.45):
        return draft.cmpi(draft.dice.pick(arith.PREDICATES), like, beside(draft, like))
    if not draft.has_argument_sizes(like):
        raise Rejected
    return conditions(draft, type_)


def conditions(draft: Draft, type_: Type) -> Value:
    if draft.palette.allows(type_) and type_.is_static:
        return of_type(draft, type_)
    with draft.indispensable():
        return draft.argument(type_)


def position(draft: Draft, extent: int | None) -> Value:
    """An index operand below `extent`, which is None if only known at run time."""
    dice, type_ = draft.dice, scalar(INDEX)
    if dice.chance(0.2) or draft.folding:
        return draft.index(amount(dice, extent or 2))
    integers = [v for v in draft.pool if v.type.is_scalar and v.type.element.kind == "int"]
    if extent and integers and dice.chance(0.5):
        bounded = guard(draft, _earlier(draft, integers), Demand(below=extent))
        with draft.indispensable():
            return draft.op(arith.INDEX_CASTUI, bounded, to=type_)
    with draft.indispensable():
        return draft.argument(type_)
