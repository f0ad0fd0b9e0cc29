"""Reads numbers and `dense<...>` constants as unsigned bits."""

import re

import numpy as np

from difftest.ir.syntax.tokens import Cursor, quote
from difftest.ir.syntax.types import read_type
from difftest.ir.types import I1, I64, Element, Type

_INTEGER = re.compile(r"(-?)(?:0x0*([0-9a-fA-F]{1,20})|0*([0-9]{1,24}))")
_FLOAT = re.compile(r"-?[0-9]+\.[0-9]*(?:[eE][-+]?[0-9]+)?")
_BLOB = re.compile(r'"0x((?:[0-9a-fA-F]{2})++)"')
_ITEM = re.compile(r"[^][,]+")


class LiteralError(Exception):
    """A value does not fit its type."""


def integer_bits(number: int, element: Element) -> int:
    """The bits of a number that may be signed or unsigned."""
    if not -(1 << element.bits - 1) <= number < 1 << element.bits:
        raise LiteralError(f"{number} does not fit in {element}")
    return number % (1 << element.bits)


def float_bits(number: float, element: Element) -> int:
    """Rounds to the nearest value, as MLIR does."""
    with np.errstate(over="ignore"):
        rounded = np.array(number, f"float{element.bits}")
    return int(rounded.view(f"uint{element.bits}"))


def element_bits(text: str, element: Element) -> int:
    if match := _INTEGER.fullmatch(text):
        sign, hexadecimal, decimal = match.groups()
        if element.kind == "float" and (sign or decimal):
            raise LiteralError(f"{text} is no {element}: write it with a point, or as bits in hex")
        return integer_bits(int(sign + (decimal or hexadecimal), 10 if decimal else 16), element)
    if element == I1 and text in ("true", "false"):
        return int(text == "true")
    if element.kind == "float" and _FLOAT.fullmatch(text):
        return float_bits(float(text), element)
    raise LiteralError(f"{quote(text)} is no {element}")


def _blob_elements(data: bytes, type_: Type) -> list[int]:
    """i1 is packed. Any other element takes whole bytes, the lowest first."""
    if type_.bits == 1 and len(data) == (type_.count + 7) // 8:
        return [data[at // 8] >> at % 8 & 1 for at in range(type_.count)]
    if type_.bits == 1 and data in (b"\x00", b"\xff"):
        return [data[0] & 1]
    size = (type_.bits + 7) // 8
    if type_.bits == 1 or len(data) not in (size, size * type_.count):
        raise LiteralError(f"{len(data)} bytes are not the data of {type_}")
    parts = (data[at : at + size] for at in range(0, len(data), size))
    return [int.from_bytes(part, "little") % (1 << type_.bits) for part in parts]


def _outline(type_: Type) -> str:
    outline = "_"
    for size in reversed(type_.shape):
        outline = f"[{','.join([outline] * size)}]"
    return outline


def _dense_elements(text: str, type_: Type) -> list[int]:
    if type_.is_scalar or not type_.is_static:
        raise LiteralError(f"a dense constant needs a static shape, not {type_}")
    inside = re.sub(r"//.*", "", text[text.index("<") + 1 : -1])
    # Spaces go, unless they part two numbers that lack a comma.
    body = re.sub(r"(?<![\w.]) | (?![\w.])", "", " ".join(inside.split()))
    if blob := _BLOB.fullmatch(body):
        return _blob_elements(bytes.fromhex(blob[1]), type_)
    if not body.startswith("["):
        return [element_bits(body, type_.element)]
    if body.count(",") != type_.count - 1 or _ITEM.sub("_", body) != _outline(type_):
        raise LiteralError(f"the elements do not have the shape of {type_}")
    return [element_bits(item, type_.element) for item in _ITEM.findall(body)]


def read_constant(cursor: Cursor) -> tuple[tuple[int, ...], Type]:
    """A literal and its type. Elements that are all equal become one."""
    cursor = cursor.resolve()
    start = cursor.token
    sign = "-" * cursor.accept("-")
    token = cursor.token
    is_boolean = token.text in ("true", "false")
    if token.text in ("dense_resource", "sparse"):
        cursor.fail(f"a {token.text} constant is outside the language: write it as dense<...>")
    if token.kind not in ("INTEGER", "FLOAT") and (
        sign or not (is_boolean or token.kind == "DENSE")
    ):
        cursor.expected("a constant")
    cursor.at += 1
    type_ = read_type(cursor) if cursor.accept(":") else Type(I1 if is_boolean else I64)
    try:
        if token.kind == "DENSE":
            bits = _dense_elements(token.text, type_)
        elif type_.is_scalar:
            bits = [element_bits(sign + token.text, type_.element)]
        else:
            raise LiteralError(f"a constant of {type_} is written dense<...>")
    except LiteralError as error:
        cursor.fail(str(error), start)
    return tuple(bits if len(set(bits)) > 1 else bits[:1]), type_
