"""Checks that JSON values are shaped as a report needs, and finds where one is not."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from difftest.corpus.runline import abridge

Route = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""

_LARGEST = 10**15
_NOUNS = {
    str: "a string",
    bool: "true or false",
    int: f"a whole number from 0 to {_LARGEST:.0e}",
    float: f"a number from 0 to {_LARGEST:.0e}",
    list: "a list",
    dict: "an object",
}
_PUNCTUATION = re.compile(r"[\s,:]*")


class Misfit(NamedTuple):
    route: Route
    cause: str


def _is_a(value: Any, type_: type) -> bool:
    if type_ in (int, float):
        return type(value) in (int, type_) and 0 <= value <= _LARGEST
    return type(value) is type_


def misfits(value: Any, shape: Any, route: Route = ()) -> Iterator[Misfit]:
    """A shape is a type, a tuple of choices, `[item]`, `{str: item}` or `{"key": item}`.

    A key that ends in `?` is optional. Keys that the shape does not name may hold anything.
    """
    type_ = shape if isinstance(shape, type) else type(shape)
    if isinstance(shape, tuple):
        if value not in shape:
            yield Misfit(route, f"expected {' or '.join(map(str, shape))}, not {abridge(value)}")
    elif not _is_a(value, type_):
        yield Misfit(route, f"expected {_NOUNS[type_]}, not {abridge(value)}")
    elif isinstance(shape, list):
        for index, item in enumerate(value):
            yield from misfits(item, shape[0], (*route, index))
    elif isinstance(shape, dict) and str in shape:
        for key, item in value.items():
            yield from misfits(item, shape[str], (*route, key))
    elif isinstance(shape, dict):
        for written, inner in shape.items():
            if (key := written.removesuffix("?")) in value:
                yield from misfits(value[key], inner, (*route, key))
            elif key == written:
                yield Misfit(route, f'"{key}" is missing')


def _members(text: str, start: int) -> dict[str | int, int]:
    """The offset of each value in the list or object that begins at `start`."""
    items, offsets, at = [], [], _skip(text, start + 1)
    while text[at] not in "]}":
        offsets.append(at)
        item, end = json.JSONDecoder().raw_decode(text, at)
        items.append(item)
        at = _skip(text, end)
    if text[start] == "[":
        return dict(enumerate(offsets))
    return dict(zip(items[::2], offsets[1::2], strict=True))


def _skip(text: str, at: int) -> int:
    match = _PUNCTUATION.match(text, at)
    assert match
    return match.end()


def locate(text: str, route: Route) -> tuple[int, int]:
    """The line and column of a value in well-formed JSON."""
    at = _skip(text, 0)
    for step in route:
        at = _members(text, at)[step]
    return text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
