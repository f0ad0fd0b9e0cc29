"""Reads types."""

import re
from functools import lru_cache

from difftest.ir.limits import MAX_RANK
from difftest.ir.ops.kind import SignatureError, require
from difftest.ir.syntax.tokens import Cursor, quote
from difftest.ir.types import DYNAMIC, F16, F32, INDEX, Element, Type, integer, tensor, vector
from difftest.ir.verify import check_type

_NAMED_ELEMENTS = {str(element): element for element in (F16, F32, INDEX)}
_SIZES = re.compile(r"(?:(?:[0-9]+|\?)x)*+")
_LONGEST_SIZE = 18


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
    return (tensor if container == "tensor" else vector)(shape, element)


def _read_shaped(cursor: Cursor) -> Type:
    container, _, inside = "".join(cursor.token.text[:-1].split()).partition("<")
    require("," not in inside, "a tensor with an encoding is outside the language")
    require("[" not in inside, "a scalable vector is outside the language")
    require("*" not in inside, "an unranked tensor is outside the language")
    element = _SIZES.sub("", inside, count=1)
    sizes = inside.removesuffix(element)
    if element in cursor.aliases:
        element = cursor.fork(cursor.aliases[element]).resolve().token.text
    return _shaped(container, sizes, _element(element))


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
        elif token.text in ("tensor", "vector"):
            cursor.fail(f"this {token.text} type is malformed or outside the language")
        elif token.kind in ("WORD", "ALIAS"):
            type_ = Type(_element(token.text))
        else:
            cursor.expected("a type")
        check_type(type_)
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
