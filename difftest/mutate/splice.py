"""Joins two programs, so that one computes on a value of the other."""

from difftest.generate.choices import Choices
from difftest.ir.builder import Builder
from difftest.ir.program import Program, Region, Value, walk
from difftest.ir.types import DYNAMIC, Type
from difftest.mutate.changes import (
    data_values,
    followed_by,
    is_elementwise,
    rebuilt,
    with_elements,
    with_shape_of,
)
from difftest.mutate.sizes import Sizes, axes_of
from difftest.reduce.editing import every_value


def _form(type_: Type) -> tuple[object, ...]:
    return type_.container, *(size == DYNAMIC for size in type_.shape)


def _entries(guest: Program, given: Type) -> list[int]:
    """The arguments that might take a value of that type, once they are resized."""
    any_shape = is_elementwise(guest)
    return [
        at
        for at, (_, type_) in enumerate(guest.arguments)
        if type_.element.kind == "int" and (any_shape or _form(type_) == _form(given))
    ]


def _fitted(guest: Program, entry: int, given: Type, choose: Choices) -> Program | None:
    """With the shape of `given` for that argument, and often with its width."""
    argument = guest.arguments[entry]
    if is_elementwise(guest):
        shaped = with_shape_of(guest, given)
    else:
        shaped = Sizes(guest).resized(dict(zip(axes_of(argument), given.shape, strict=True)))
    if shaped is None or shaped.arguments[entry].type.with_element(given.element) is not given:
        return None
    if choose.chance(0.5):
        return with_elements(shaped, {argument.type.element: given.element}) or shaped
    return shaped


def splice(host: Program, guest: Program, choose: Choices) -> Program | None:
    """The guest takes one of the host's values, in a region or not.

    Its result goes on in that value's place if it has its shape, and is otherwise returned.
    """
    values = [value for value in data_values(host) if _entries(guest, value.type)]
    if not values:
        return None
    old = choose.pick([value for value in values if value in host.results] + values)
    entry = choose.pick(_entries(guest, old.type))
    fitted = _fitted(guest, entry, old.type, choose)
    if fitted is None:
        return None

    # These arguments only keep the new values' numbers clear of the host's.
    taken = [value.type for value in every_value(host)]
    build = Builder([*taken, *(argument.type for argument in fitted.arguments)])
    arguments = list(build.arguments[len(taken) :])

    def cast(value: Value, like: Value) -> Value:
        return build.resize(value, like.type.bits, signed=choose.chance(0.5))

    given = [*arguments[:entry], cast(old, arguments[entry]), *arguments[entry + 1 :]]
    first, *others = made = build.inline(Region(*fitted), given)
    goes_on = first.type.element.kind == "int" and first.type.with_bits(1) is old.type.with_bits(1)
    is_outermost = old in host.values()
    if not (goes_on or is_outermost):
        return None
    is_returned = old in host.results and not any(old in op.operands for op in walk(host.ops))
    new = old if is_returned or not goes_on else cast(first, old)
    results = [new if value == old else value for value in host.results]
    if is_returned:
        results = [*(value for value in results if value != old), *made]
    elif is_outermost:
        results += others if goes_on else made
    ops = followed_by(host, old, build.ops, new)
    return rebuilt([*host.arguments, *arguments], ops, dict.fromkeys(results))
