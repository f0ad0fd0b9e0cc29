"""Reads attributes. A value is read only if it matters, so any other may be of any dialect."""

from collections.abc import Callable
from typing import Any

from difftest.ir.case import as_signed
from difftest.ir.ops.arith import PREDICATES
from difftest.ir.syntax.affine import read_map
from difftest.ir.syntax.constants import LiteralError, element_bits
from difftest.ir.syntax.tokens import Cursor, Token
from difftest.ir.syntax.types import read_type
from difftest.ir.types import DYNAMIC, I64, Type

_MLIR_DYNAMIC = -(2**63)

Dictionary = dict[str, tuple[Token, Cursor]]
"""By name: the key, and a cursor on the value."""


def read_dictionary(cursor: Cursor, entries: Dictionary) -> None:
    def read_entry() -> None:
        key = cursor.token
        if key.kind not in ("WORD", "STRING"):
            cursor.expected("an attribute's name")
        name = key.text.strip('"')
        if name in entries:
            cursor.fail(f"the attribute {key} is given twice")
        cursor.at += 1
        has_value = cursor.accept("=")
        entries[name] = key, cursor.fork()
        while has_value and not (cursor.sees(",") or cursor.at_close):
            cursor.skip()

    cursor.bracketed("{", read_entry)


def read_properties(cursor: Cursor, entries: Dictionary) -> None:
    if cursor.accept("<"):
        read_dictionary(cursor, entries)
        cursor.expect(">")


def read_integer(cursor: Cursor, *, typed: bool = True) -> int:
    """Signed, at the width that is written after it."""
    cursor = cursor.resolve()
    start = cursor.token
    text = "-" * cursor.accept("-") + cursor.take("INTEGER", "an integer").text
    type_ = read_type(cursor) if typed and cursor.accept(":") else Type(I64)
    if not type_.is_scalar or type_.element.kind == "float":
        cursor.fail(f"expected an integer, not {type_}", start)
    try:
        return as_signed(element_bits(text, type_.element), type_.bits)
    except LiteralError as error:
        cursor.fail(str(error), start)


def read_position(cursor: Cursor) -> int:
    """An entry of a list in which DYNAMIC stands for an operand."""
    start = cursor.token
    number = read_integer(cursor)
    if _MLIR_DYNAMIC < number < 0:
        cursor.fail(
            f"a negative position, size or stride ({number}) is outside the language", start
        )
    return DYNAMIC if number < 0 else number


def read_list(cursor: Cursor, read: Callable[[Cursor], Any] = read_integer) -> tuple[Any, ...]:
    """`[1, 2]` or `array<i64: 1, 2>`."""
    cursor = cursor.resolve()
    if not cursor.accept("array"):
        return tuple(cursor.bracketed("[", lambda: read(cursor)))
    cursor.expect("<")
    read_type(cursor)
    items = cursor.separated(lambda: read(cursor)) if cursor.accept(":") else []
    cursor.expect(">")
    return tuple(items)


def read_keywords(cursor: Cursor) -> list[str]:
    """`<a, b>`, with or without a dialect's name before it."""
    cursor = cursor.resolve()
    cursor.at += cursor.token.kind == "ALIAS"
    cursor.expect("<")
    words = cursor.separated(lambda: cursor.take("WORD", "a keyword").text)
    cursor.expect(">")
    return words


def _read_keyword(cursor: Cursor) -> str:
    cursor = cursor.resolve()
    if cursor.token.kind == "STRING":
        return cursor.take("STRING", "a keyword").text.strip('"')
    if cursor.token.kind == "ALIAS":
        return ", ".join(read_keywords(cursor))
    if cursor.token.kind == "STRING":  # As MLIR 21 writes TOSA's.
        return cursor.take("STRING", "a keyword").text.strip('"')
    return cursor.take("WORD", "a keyword").text


def _read_boolean(cursor: Cursor) -> bool:
    cursor = cursor.resolve()
    if cursor.accept("true"):
        return True
    return not cursor.accept("false") and read_integer(cursor) != 0


def _read_predicate(cursor: Cursor) -> str:
    cursor = cursor.resolve()
    token = cursor.token
    if token.text.strip('"') in PREDICATES:
        cursor.at += 1
        return token.text.strip('"')
    number = read_integer(cursor) if token.kind == "INTEGER" else -1
    if number not in range(len(PREDICATES)):
        cursor.fail(f"there is no predicate {token}", token)
    return PREDICATES[number]


_READERS: dict[str, Callable[[Cursor], Any]] = {
    "cast": _read_keyword,
    "dim": read_integer,
    "in_bounds": lambda cursor: read_list(cursor, _read_boolean),
    "indexing_maps": lambda cursor: read_list(cursor, read_map),
    "iterator_types": lambda cursor: read_list(cursor, _read_keyword),
    "kind": _read_keyword,
    "permutation_map": read_map,
    "predicate": _read_predicate,
    "reassociation": lambda cursor: read_list(cursor, read_list),
    "round": _read_boolean,
    "rounding_mode": _read_keyword,
    **dict.fromkeys(("input_unsigned", "output_unsigned", "per_channel", "scale32"), _read_boolean),
}


def read_attribute(cursor: Cursor, name: str) -> Any:
    """An attribute is a list of integers, unless its name says otherwise."""
    return _READERS[name](cursor) if name in _READERS else read_list(cursor)
