"""Moves for the elementwise ops, derived from their declarations: a new one needs nothing here."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from difftest.generate import operands, ratios
from difftest.generate.demands import Demand, operand_demand
from difftest.generate.dice import Dice
from difftest.generate.draft import Draft
from difftest.generate.moves import Fits, Moves, is_integer, is_number, is_tensor
from difftest.generate.values import interesting, sample, satisfy
from difftest.ir.case import as_signed
from difftest.ir.ops import LANGUAGE, arith, tosa
from difftest.ir.ops.kind import OpKind, SignatureError
from difftest.ir.program import Value
from difftest.ir.subset import ELEMENTS
from difftest.ir.types import I1, I8, Element, Type, integer, scalar, tensor


def _pair(kind: OpKind, draft: Draft, x: Value) -> tuple[Value, Value]:
    demand = operand_demand(kind, 1, x.type.bits)
    if not draft.dice.chance(ratios.SUBJECT_SECOND_UNSAFE if kind.roles else ratios.SUBJECT_SECOND):
        return x, operands.beside(draft, x, demand)
    second = operands.guard(draft, x, demand) if draft.dice.chance(0.6) else x
    return operands.beside(draft, x), second


def _unary(kind: OpKind, draft: Draft, x: Value) -> Value:
    return draft.op(kind, x)


def _binary(kind: OpKind, draft: Draft, x: Value) -> Value:
    return draft.op(kind, *_pair(kind, draft, x))


def _compare(kind: OpKind, draft: Draft, x: Value) -> Value:
    predicate = draft.dice.pick(arith.PREDICATES)
    return draft.op(kind, *_pair(kind, draft, x), predicate=predicate)


def _extended(kind: OpKind, draft: Draft, x: Value) -> list[Value]:
    low, high = draft.multiple(kind, *_pair(kind, draft, x))
    return draft.dice.pick(([high], [high], [low, high], [low, high], [low]))


def _select(kind: OpKind, draft: Draft, x: Value) -> Value:
    dice = draft.dice
    if x.type.element == I1 and draft.has_argument_sizes(x) and dice.chance(0.7):
        type_ = x.type.with_element(draft.palette.element(dice))
        first = operands.of_type(draft, type_) if type_.is_static else draft.argument(type_)
        return draft.op(kind, x, first, operands.beside(draft, first))
    if not x.type.is_scalar and dice.chance(ratios.SCALAR_CONDITION):
        condition = operands.conditions(draft, scalar(I1))
    else:
        condition = operands.condition(draft, x)
    return draft.op(kind, condition, *dice.shuffled((x, operands.beside(draft, x))))


@cache
def _cast_targets(kind: OpKind, source: Element) -> frozenset[Element]:
    def accepted(target: Element) -> bool:
        try:
            return bool(kind.signature([scalar(source)], scalar(target), {}))
        except SignatureError:
            return False

    return frozenset(filter(accepted, ELEMENTS.values()))


def _cast(kind: OpKind, draft: Draft, x: Value) -> Value:
    targets = _cast_targets(kind, x.type.element)
    if x.type.element in targets and not draft.dice.chance(ratios.SAME_TYPE_CAST):
        targets -= {x.type.element}
    element = draft.palette.element(draft.dice, targets.__contains__)
    return draft.op(kind, x, to=x.type.with_element(element))


def _constant(kind: OpKind, draft: Draft, x: Value) -> Value:
    return operands.constant(draft, x.type, in_tosa=kind is tosa.CONST)


def _tosa_operand(draft: Draft, x: Value, demand: Demand) -> Value:
    """Its dimensions of size 1 stretch to the subject's, or the subject's stretch to its."""
    dice = draft.dice
    if not (x.type.is_static and dice.chance(ratios.TOSA_BROADCAST)):
        return operands.beside(draft, x, demand, in_tosa=True)
    shape = [dice.pick((1, size)) if size > 1 else dice.between(1, 3) for size in x.type.shape]
    return operands.of_type(draft, x.type.with_shape(shape), demand, in_tosa=True)


def _tosa_parameter(kind: OpKind, draft: Draft, x: Value) -> Value:
    """A product of i32 may be shifted, and only i8 has zero points."""
    dice, element, value = draft.dice, I8 if kind is tosa.MUL else x.type.element, 0
    if kind is tosa.MUL and x.type.bits == 32 and dice.chance(0.5):
        value = dice.pick((31, 32, dice.between(1, 63)))
    elif kind is tosa.NEGATE and x.type.bits == 8 and dice.chance(0.6):
        value = operands.number(dice, I8)
    with draft.indispensable():
        return operands.literal(draft, [value], tensor((1,), element), in_tosa=True)


def _tosa_attributes(kind: OpKind, dice: Dice, element: Element) -> dict[str, Any]:
    if kind is not tosa.CLAMP:
        return {name: dice.chance(0.5) for name in kind.attributes}
    low, high = sorted(as_signed(operands.number(dice, element), element.bits) for _ in range(2))
    return {"min_val": low, "max_val": high}


def _tosa(kind: OpKind, draft: Draft, x: Value) -> Value:
    dice, bits = draft.dice, x.type.bits
    if kind is tosa.SELECT:
        other = _tosa_operand(draft, x, Demand())
        return draft.op(kind, operands.condition(draft, x), *dice.shuffled((x, other)))
    given = [x]
    for at in range(1, kind.arity):
        if kind.roles.get(at) == "parameter":
            given.append(_tosa_parameter(kind, draft, x))
        else:
            given.append(_tosa_operand(draft, x, operand_demand(kind, at, bits)))
    if not kind.roles and dice.chance(ratios.SUBJECT_SECOND):
        given.reverse()
    result = integer(dice.pick([after for before, after in kind.widths if before == bits]))
    named = _tosa_attributes(kind, dice, x.type.element)
    return draft.op(kind, *given, to=x.type.with_element(result), **named)


def _table_entries(dice: Dice, type_: Type, demand: Demand) -> list[int]:
    rng, bits, count = np.random.default_rng(dice.bits(16)), type_.bits, type_.count
    half, steps = 2 ** (bits - 1), np.linspace(-1, 1, count)
    match dice.weighted(ratios.TABLES):
        case "ramp":
            entries = (steps * dice.pick((1, -1)) * (half - 0.5) - 0.5).round()
        case "curve":
            entries = np.tanh(steps * dice.between(1, 12)) * (half - 1)
        case "steep":
            # Neighbours differ by the most that an i16 slope allows.
            entries = dice.pick((-half, 0, -half // 2)) + np.arange(count) % 2 * (half - 1)
        case "styled":
            styled = sample(rng, (count,), bits, interesting(type_.element), 1)
            entries = satisfy(styled, bits, demand)[0]
        case _:
            noise = rng.integers(2**bits, size=(1, count), dtype=np.uint64)
            entries = satisfy(noise, bits, demand)[0]
    made: list[int] = (entries.astype(np.int64) % 2**bits).tolist()
    return made


def _table(kind: OpKind, draft: Draft, x: Value) -> Value:
    dice, type_ = draft.dice, tensor((256 if x.type.bits == 8 else 513,), x.type.element)
    may_be_argument = draft.palette.allows(type_) and not draft.folding
    with draft.indispensable():
        if may_be_argument and dice.chance(ratios.TABLE_ARGUMENT):
            tables = [value for value in draft.arguments if value.type is type_]
            table = tables[0] if tables else draft.argument(type_)
        else:
            entries = _table_entries(dice, type_, operand_demand(kind, 1, type_.bits))
            table = operands.literal(draft, entries, type_, in_tosa=dice.chance(0.5))
    return draft.op(kind, x, table)


def _fits(kind: OpKind) -> Fits:
    if kind.widths:
        widths = {before for before, _ in kind.widths}
        return lambda type_: type_.bits in widths and is_tensor(type_) and is_integer(type_)
    if kind.family == "cast":
        return lambda type_: _cast_targets(kind, type_.element)
    if kind is tosa.CONST:
        elements = (I1, I8, integer(16), integer(32))
        return lambda type_: is_tensor(type_) and type_.is_static and type_.element in elements
    if kind.family == "constant":
        return lambda type_: type_.is_static
    if kind.signed and kind.roles.get(1) == "divisor":
        # On i1 only 0 / -1 is defined: one input set for each run-time size is too few.
        return lambda type_: is_number(type_) and (type_.bits > 1 or type_.is_static)
    return bool if kind.family == "select" else is_number


_BUILDS: dict[str, Callable[[OpKind, Draft, Value], Value | list[Value]]] = {
    "constant": _constant,
    "unary": _unary,
    "binary": _binary,
    "compare": _compare,
    "extended": _extended,
    "select": _select,
    "cast": _cast,
    "tosa": _tosa,
    "table": _table,
}


def _moves() -> Moves:
    moves = Moves()
    for kind in LANGUAGE.values():
        if kind.family in _BUILDS:
            group = kind.roles.get(1) if kind.family == "binary" else None
            moves.op(kind, _fits(kind), group)(partial(_BUILDS[kind.family], kind))
    return moves


MOVES = _moves()
