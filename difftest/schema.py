"""Checks data against a type declared for msgspec, and words a mismatch for the file's author."""

import difflib
import json
from collections.abc import Callable, Collection, Iterator
from types import NoneType, UnionType
from typing import Any, NotRequired, TypeVar, Union, get_args, get_origin, get_type_hints

import msgspec
from msgspec import inspect

T = TypeVar("T")

Route = tuple[str | int, ...]
"""The keys and indexes that lead from the top of the data to one value."""

_LONGEST_SHOWN = 60
_NOUNS: dict[type[inspect.Type], str] = {
    inspect.StrType: "a string",
    inspect.BoolType: "true or false",
    inspect.IntType: "a whole number",
    inspect.FloatType: "a number",
    inspect.ListType: "a list",
}
_WITH_FIELDS = (inspect.StructType, inspect.DataclassType, inspect.TypedDictType)
_BOUNDS = {"gt": "above", "ge": "from", "le": "to"}


def abridge(value: Any) -> str:
    text = json.dumps(value, default=str)
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "..."


def dotted(route: Route) -> str:
    return ".".join(map(str, route))


def no_such(noun: str, given: str, known: Collection[str]) -> str:
    """The cause for a name that is not known, with the nearest one that is."""
    close = difflib.get_close_matches(given, known, 1)
    hint = f"did you mean {close[0]}?" if close else f"there are {', '.join(sorted(known))}"
    return f"there is no such {noun}; {hint}"


def convert(
    data: Any, declared: type[T], refuse: Callable[[Route, str], Exception], noun: str = "key"
) -> T:
    """Raises `refuse(route, cause)` for the first value that does not fit. `noun` names a key."""
    try:
        return msgspec.convert(data, declared)
    except msgspec.ValidationError:
        raise refuse(*_explain(data, declared, noun)) from None


def _explain(value: Any, declared: Any, noun: str) -> tuple[Route, str]:
    """msgspec's own message leaves out the value, the choices, and the key of a dictionary."""
    declared = _without_none(declared)
    for step, member, inner in _members(value, declared):
        try:
            msgspec.convert(member, inner)
        except msgspec.ValidationError:
            route, cause = _explain(member, inner, noun)
            return (step, *route), cause
    info = inspect.type_info(declared)
    if isinstance(value, dict) and isinstance(info, _WITH_FIELDS):
        for field in _fields(declared):
            if field.required and field.encode_name not in value:
                return (), f'"{field.encode_name}" is missing'
        known = [field.encode_name for field in info.fields]
        for key in value:
            if key not in known:
                return (key,), no_such(noun, key, known)
    return (), f"expected {_describe(info)}, not {abridge(value)}"


def _fields(declared: Any) -> list[inspect.Field]:
    """In the order of their declaration, which msgspec does not keep for a TypedDict."""
    info, order = inspect.type_info(declared), list(get_type_hints(declared))
    assert isinstance(info, _WITH_FIELDS)
    return sorted(info.fields, key=lambda field: order.index(field.name))


def _without_none(declared: Any) -> Any:
    if get_origin(declared) not in (Union, UnionType):
        return declared
    first, *more = (option for option in get_args(declared) if option is not NoneType)
    return declared if more else first


def _members(value: Any, declared: Any) -> Iterator[tuple[str | int, Any, Any]]:
    """Each part of `value` that has a declared type, with its key or index and that type."""
    match value, inspect.type_info(declared):
        case list(), inspect.ListType():
            yield from ((at, item, get_args(declared)[-1]) for at, item in enumerate(value))
        case dict(), inspect.DictType():
            yield from ((key, item, get_args(declared)[-1]) for key, item in value.items())
        case dict(), info if isinstance(info, _WITH_FIELDS):
            hints = get_type_hints(declared, include_extras=True)
            for field in _fields(declared):
                inner = hints[field.name]
                if get_origin(inner) is NotRequired:
                    (inner,) = get_args(inner)
                if field.encode_name in value:
                    yield field.encode_name, value[field.encode_name], inner


def _describe(info: inspect.Type) -> str:
    match info:
        case inspect.Metadata(extra_json_schema={"description": str(description)}):
            return description
        case inspect.LiteralType(values=values):
            return " or ".join(map(str, values))
        case inspect.UnionType(types=types):
            return " or ".join(map(_describe, types))
    bounds = ((word, getattr(info, name, None)) for name, word in _BOUNDS.items())
    limits = [f"{word} {bound:g}" for word, bound in bounds if bound is not None]
    return " ".join([_NOUNS.get(type(info), "an object"), *limits])
