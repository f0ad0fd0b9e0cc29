"""Reads types."""

import re
from functools import lru_cache
from typing import cast

from difftest.ir.limits import MAX_RANK
from difftest.ir.ops.kind import SignatureError, require
from difftest.ir.syntax.tokens import Cursor, quote
from difftest.ir.types import (
    DYNAMIC,
    F16,
    F32,
    INDEX,
    Container,
    Element,
    Strided,
    Type,
    integer,
    memref,
)
from difftest.ir.verify import check_type

_NAMED_ELEMENTS = {str(element): element for element in (F16, F32, INDEX)}
_SIZES = re.compile(r"(?:(?:[0-9]+|\?)x)*+")
_LONGEST_SIZE = 18
_STRIDE = r"[0-9]{1,18}|\?"
_STRIDED = re.compile(
    rf"strided<\[((?:(?:{_STRIDE})(?:,(?:{_STRIDE}))*+)?)\](?:,offset:({_STRIDE}))?>"
)


def _element(text: str) -> Element:
    if re.fullmatch(r"i[0-9]{1,8}", text):
        return integer(int(text[1:]))
    require(
        text in _NAMED_ELEMENTS,
        f"the type {quote(text)} is outside the language, which has i1 to i64, f16, f32 and index",
    )
    return _NAMED_ELEMENTS[text]


@lru_cache(maxsize=1024)
def _shaped(container: str, sizes: str, element: Element) -> Type:
    parts = sizes.split("x")[:-1]
    require(all(len(part) <= _LONGEST_SIZE for part in parts), "a size is over the limit")
    shape = [DYNAMIC if part == "?" else int(part) for part in parts]
    return Type(element, cast(Container, container), tuple(shape))


def _layout(text: str, rank: int) -> Strided:
    match = _STRIDED.fullmatch(text)
    if not match:
        raise SignatureError(f"{quote(text)} is outside the language, which has strided layouts")
    numbers = [match[2] or "0", *re.findall(_STRIDE, match[1])]
    offset, *strides = (None if number == "?" else int(number) for number in numbers)
    require(len(strides) == rank, f"the layout needs {rank} strides")
    return Strided(tuple(strides), offset)


def _read_shaped(cursor: Cursor) -> Type:
    container, _, inside = "".join(cursor.token.text[:-1].split()).partition("<")
    layout = ""
    if container == "memref":
        inside, _, layout = inside.partition(",")
    require("," not in inside, "a tensor with an encoding is outside the language")
    require("[" not in inside, "a scalable vector is outside the language")
    require("*" not in inside, f"an unranked {container} is outside the language")
    element = _SIZES.sub("", inside, count=1)
    sizes = inside.removesuffix(element)
    if element in cursor.aliases:
        element = cursor.fork(cursor.aliases[element]).resolve().token.text
    type_ = _shaped(container, sizes, _element(element))
    if layout in cursor.aliases:
        start = cursor.fork(cursor.aliases[layout]).resolve()
        end = start.fork()
        end.skip()
        if end.sees("<"):
            end.skip()
        layout = "".join(token.text for token in cursor.tokens[start.at : end.at])
    return memref(type_.shape, type_.element, _layout(layout, type_.rank)) if layout else type_


def read_type(cursor: Cursor) -> Type:
    cursor = cursor.resolve()
    token = cursor.token
    if cursor.accept("!tosa.shape"):
        cursor.expect("<")
        length = cursor.take("INTEGER", "the shape's length")
        if length.text not in map(str, range(2 * MAX_RANK + 1)):
            cursor.fail(f"a shape's length is over the limit of {2 * MAX_RANK}", length)
        cursor.expect(">")
        return Type(INDEX, "shape", (int(length.text),))
    try:
        if token.kind == "SHAPED":
            type_ = _read_shaped(cursor)
        elif token.text in ("tensor", "vector", "memref"):
            cursor.fail(f"this {token.text} type is malformed or outside the language")
        elif token.kind in ("WORD", "ALIAS"):
            type_ = Type(_element(token.text))
        else:
            cursor.expected("a type")
        check_type(type_, any_size=cursor.lenient)
    except SignatureError as error:
        cursor.fail(str(error))
    cursor.at += 1
    return type_


def read_function_type(cursor: Cursor) -> tuple[list[Type], list[Type]]:
    """`(types) -> type` or `(types) -> (types)`."""
    cursor = cursor.resolve()
    operands = cursor.bracketed("(", lambda: read_type(cursor))
    cursor.expect("->")
    return operands, read_result_types(cursor)


def read_result_types(cursor: Cursor) -> list[Type]:
    if cursor.sees("("):
        return cursor.bracketed("(", lambda: read_type(cursor))
    return [read_type(cursor)]
