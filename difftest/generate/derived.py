"""Productions that follow from an op's declaration, so that a new op needs nothing here.

They serve elementwise ops, tables, constants, and any op of one operand that lists its `choices`.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import permutations
from typing import Any

import numpy as np

from difftest.generate import operands, ratios
from difftest.generate.builder import ProgramBuilder, accepts
from difftest.generate.choices import Choices, SeededChoices
from difftest.generate.constraints import Constraint, element_attributes, operand_constraint
from difftest.generate.productions import Productions, is_integer, is_tensor
from difftest.generate.sampling import interesting, sample, satisfy
from difftest.ir.case import as_signed
from difftest.ir.ops import arith
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Value, attrs
from difftest.ir.subset import ELEMENTS
from difftest.ir.types import I1, I8, I16, I32, Element, Type, integer, scalar, tensor


def _pair(kind: OpKind, build: ProgramBuilder, x: Value) -> tuple[Value, Value]:
    constraint = operand_constraint(kind, 1, x.type.bits)
    if not build.choose.chance(
        ratios.SUBJECT_SECOND_UNSAFE if kind.roles else ratios.SUBJECT_SECOND
    ):
        return x, operands.second_operand(build, x, constraint)
    second = operands.guard(build, x, constraint) if build.choose.chance(0.6) else x
    return operands.second_operand(build, x), second


def _attributes(kind: OpKind, choose: Choices, type_: Type) -> dict[str, Any]:
    if kind.choices:
        return dict(choose.pick(list(kind.choices(type_))))
    if kind.compares and kind.attributes:
        return dict.fromkeys(kind.attributes, choose.pick(arith.PREDICATES))
    if names := element_attributes(kind):
        # They may have to be in some order, which only the signature knows.
        numbers = [as_signed(operands.number(choose, type_.element), type_.bits) for _ in names]
        orders = (dict(zip(names, order, strict=True)) for order in permutations(numbers))
        given = (type_,) * kind.arity
        return next(named for named in orders if accepts(kind, given, None, attrs(**named)))
    return {name: choose.chance(0.5) for name in kind.attributes}


def _uniform(kind: OpKind, build: ProgramBuilder, x: Value) -> list[Value]:
    """An op whose operands all have the subject's type."""
    named = _attributes(kind, build.choose, x.type)
    given = [*_pair(kind, build, x)] if kind.arity > 1 else [x]
    for at in range(2, kind.arity):
        given.append(operands.second_operand(build, x, operand_constraint(kind, at, x.type.bits)))
    results = list(build.multiple(kind, *given, **named))
    if len(results) == 1:
        return results
    return build.choose.pick((results[1:], results[1:], results, results, results[:1]))


def _select(kind: OpKind, build: ProgramBuilder, x: Value) -> Value:
    choose = build.choose
    if x.type.element == I1 and build.has_argument_sizes(x) and choose.chance(0.7):
        type_ = x.type.with_element(build.types.element(choose))
        first = operands.of_type(build, type_) if type_.is_static else build.argument(type_)
        return build.op(kind, x, first, operands.second_operand(build, first))
    if not x.type.is_scalar and choose.chance(ratios.SCALAR_CONDITION):
        condition = operands.conditions(build, scalar(I1))
    else:
        condition = operands.condition(build, x)
    return build.op(kind, condition, *choose.shuffled((x, operands.second_operand(build, x))))


@cache
def _cast_targets(kind: OpKind, source: Element) -> frozenset[Element]:
    given = (scalar(source),)
    return frozenset(each for each in ELEMENTS.values() if accepts(kind, given, scalar(each)))


def _cast(kind: OpKind, build: ProgramBuilder, x: Value) -> Value:
    targets = _cast_targets(kind, x.type.element)
    if x.type.element in targets and not build.choose.chance(ratios.SAME_TYPE_CAST):
        targets -= {x.type.element}
    element = build.types.element(build.choose, targets.__contains__)
    return build.op(kind, x, to=x.type.with_element(element))


def _constant(kind: OpKind, build: ProgramBuilder, x: Value) -> Value:
    return operands.constant(build, x.type, in_tosa=kind.dialect == "tosa")


def _broadcast_operand(build: ProgramBuilder, x: Value, constraint: Constraint) -> Value:
    """Its dimensions of size 1 stretch to the subject's, or the subject's stretch to its."""
    choose = build.choose
    if not (x.type.is_static and choose.chance(ratios.TOSA_BROADCAST)):
        return operands.second_operand(build, x, constraint, in_tosa=True)
    shape = [choose.pick((1, size)) if size > 1 else choose.between(1, 3) for size in x.type.shape]
    return operands.of_type(build, x.type.with_shape(shape), constraint, in_tosa=True)


def broadcasting(
    kind: OpKind, build: ProgramBuilder, x: Value, parameters: Sequence[Value] = ()
) -> Value:
    """A TOSA elementwise op. `parameters` are its last operands, which must be constants."""
    choose, bits = build.choose, x.type.bits
    if kind.selects:
        other = _broadcast_operand(build, x, Constraint())
        return build.op(kind, operands.condition(build, x), *choose.shuffled((x, other)))
    given = [x]
    for at in range(1, kind.arity - len(parameters)):
        given.append(_broadcast_operand(build, x, operand_constraint(kind, at, bits)))
    if not kind.roles and choose.chance(ratios.SUBJECT_SECOND):
        given.reverse()
    result = integer(choose.pick([after for before, after in kind.widths if before == bits]))
    named = _attributes(kind, choose, x.type)
    return build.op(kind, *given, *parameters, to=x.type.with_element(result), **named)


def _table_entries(choose: Choices, type_: Type, constraint: Constraint) -> list[int]:
    rng, bits, count = np.random.default_rng(choose.seed()), type_.bits, type_.count
    half, steps = 2 ** (bits - 1), np.linspace(-1, 1, count)
    match choose.weighted(ratios.TABLES):
        case "ramp":
            entries = (steps * choose.pick((1, -1)) * (half - 0.5) - 0.5).round()
        case "curve":
            entries = np.tanh(steps * choose.between(1, 12)) * (half - 1)
        case "steep":
            # Neighbours differ by the most that an i16 slope allows.
            entries = choose.pick((-half, 0, -half // 2)) + np.arange(count) % 2 * (half - 1)
        case "styled":
            styled = sample(rng, (count,), bits, interesting(type_.element), 1)
            entries = satisfy(styled, bits, constraint)[0]
        case _:
            noise = rng.integers(2**bits, size=(1, count), dtype=np.uint64)
            entries = satisfy(noise, bits, constraint)[0]
    made: list[int] = (entries.astype(np.int64) % 2**bits).tolist()
    return made


def table(kind: OpKind, build: ProgramBuilder, x: Value) -> Value:
    choose, type_ = build.choose, tensor((256 if x.type.bits == 8 else 513,), x.type.element)
    may_be_argument = build.types.allows(type_) and not build.constants_only
    with build.outside_subset():
        if may_be_argument and choose.chance(ratios.TABLE_ARGUMENT):
            tables = [value for value in build.arguments if value.type is type_]
            source = tables[0] if tables else build.argument(type_)
        else:
            entries = _table_entries(choose, type_, operand_constraint(kind, 1, type_.bits))
            source = operands.literal(build, entries, type_, in_tosa=choose.chance(0.5))
    return build.op(kind, x, source)


def fits(kind: OpKind, type_: Type) -> object:
    if kind.choices and next(iter(kind.choices(type_)), None) is None:
        return False
    if kind.widths:
        listed = any(type_.bits == before for before, _ in kind.widths)
        return listed and is_tensor(type_) and is_integer(type_)
    if kind.casts:
        return _cast_targets(kind, type_.element)
    if kind.constant:
        in_tosa = is_tensor(type_) and type_.element in (I1, I8, I16, I32)
        return type_.is_static and (in_tosa or kind.dialect != "tosa")
    if kind.signed and kind.divides and type_.bits == 1:
        # Only 0 / -1 is defined: one input set for each run-time size is too few.
        return type_.is_static
    return kind.selects or kind.choices or _takes(kind, type_.element)


@cache
def _takes(kind: OpKind, element: Element) -> bool:
    named = _attributes(kind, SeededChoices(0), scalar(element))
    return accepts(kind, (scalar(element),) * kind.arity, None, attrs(**named))


def _maker(kind: OpKind) -> Callable[[OpKind, ProgramBuilder, Value], Value | list[Value]] | None:
    if "parameter" in kind.roles.values():
        return None
    if kind.constant:
        return _constant
    if kind.looks_up:
        return table
    if kind.broadcasts:
        return broadcasting
    if kind.selects:
        return _select
    if kind.casts:
        return _cast
    return _uniform if kind.elementwise or kind.choices else None


def derive(kinds: Iterable[OpKind]) -> Productions:
    """A production for each of `kinds` whose declaration says enough."""
    productions = Productions()
    for kind in kinds:
        if make := _maker(kind):
            productions.op(kind, partial(fits, kind))(partial(make, kind))
    return productions
