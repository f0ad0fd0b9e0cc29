"""Finds a section's functions and aliases, and passes over everything else unread."""

import re
from itertools import pairwise
from typing import NamedTuple

from difftest.errors import InputError
from difftest.ir.syntax.attributes import Dictionary, read_dictionary, read_properties
from difftest.ir.syntax.tokens import Cursor, Token

_OP_NAME = re.compile(r'"?\w+\.[\w.$]+"?')
_STARTS = frozenset(("module", "builtin.module", '"builtin.module"', "func.func", '"func.func"'))


class Definition(NamedTuple):
    """A function that has a body."""

    name: str
    start: Token
    signature: int
    """Where its arguments or, in the generic form, its `function_type` start."""
    body: int
    private: bool
    module: int = 0
    """Where the module that holds it starts."""

    @property
    def is_generic(self) -> bool:
        return self.start.kind == "STRING"


def _at_alias_definition(cursor: Cursor) -> bool:
    return cursor.token.kind == "ALIAS" and cursor.peek().text == "="


def _at_metadata(cursor: Cursor) -> bool:
    """`{-# ... #-}`, which ends a file that has resources."""
    return cursor.sees("{") and cursor.peek().text == "-"


def _attributes(cursor: Cursor) -> Dictionary:
    entries: Dictionary = {}
    if cursor.accept("attributes"):
        read_dictionary(cursor, entries)
    return entries


def _generic_holder(cursor: Cursor) -> tuple[Dictionary, Cursor]:
    """`() <{...}> ({ region }) {...} : () -> ()`"""
    entries: Dictionary = {}
    cursor.expect("(", ")")
    read_properties(cursor, entries)
    region = cursor.skip_group("(").skip_group("{")
    if cursor.sees("{"):
        read_dictionary(cursor, entries)
    cursor.expect(":", "(", ")", "->", "(", ")")
    return entries, region


def _generic_function(cursor: Cursor, start: Token) -> list[Definition]:
    entries, region = _generic_holder(cursor)
    if not entries.keys() >= {"sym_name", "function_type"}:
        cursor.fail("a function needs a sym_name and a function_type", start)
    name = entries["sym_name"][1].take("STRING", "a name").text[1:-1]
    signature = entries["function_type"][1].at
    private = "sym_visibility" in entries and entries["sym_visibility"][1].sees('"private"')
    return [] if region.at_close else [Definition(name, start, signature, region.at, private)]


def _custom_function(cursor: Cursor, start: Token) -> list[Definition]:
    private = cursor.sees("private")
    cursor.at += cursor.token.text in ("private", "public", "nested")
    name = cursor.take("SYMBOL", "the function's @name").text[1:].strip('"')
    signature = cursor.at
    cursor.skip_group("(")
    if cursor.accept("->"):
        cursor.skip()
        if cursor.sees("<"):
            cursor.skip()
    _attributes(cursor)
    if not cursor.sees("{") or _at_metadata(cursor):
        return []
    return [Definition(name, start, signature, cursor.skip_group("{").at, private)]


def _require_usual_layout(entries: Dictionary) -> None:
    """A data layout can change what `index` and bitcasts mean."""
    if "dlti.dl_spec" not in entries:
        return
    key, value = entries["dlti.dl_spec"]
    value = value.resolve()
    start = value.at
    value.skip()
    value.skip()
    words = [token.text for token in value.tokens[start : value.at] if token.kind != "MARK"]
    if '"big"' in words or any(a == "index" and b != "64" for a, b in pairwise(words)):
        value.fail("only a little-endian layout with a 64-bit index is in the language", key)


def _module(cursor: Cursor, start: Token) -> list[Definition]:
    if start.kind == "STRING":
        entries, region = _generic_holder(cursor)
    else:
        cursor.at += cursor.token.kind == "SYMBOL"
        entries, region = _attributes(cursor), cursor.skip_group("{")
    _require_usual_layout(entries)
    if region.token.kind == "BLOCK":
        region.at += 1
        region.expect(":")
    module = region.at
    return [each._replace(module=each.module or module) for each in find_functions(region)]


def _skip_other(cursor: Cursor) -> None:
    """An alias's value or another op, whose end only its own dialect knows."""
    cursor.skip()
    while not (cursor.at_close or cursor.token.text in _STARTS or _at_alias_definition(cursor)):
        cursor.skip()


_FUNCTIONS = {"func.func": _custom_function, '"func.func"': _generic_function}


def every_function(cursor: Cursor) -> list[Definition | InputError]:
    """Inside any other op too, and whatever stands around them. Also records the aliases."""
    found: list[Definition | InputError] = []
    for at, (token, following) in enumerate(pairwise(cursor.tokens)):
        if token.kind == "ALIAS" and following.text == "=":
            cursor.aliases.setdefault(token.text, at + 2)
        elif token.text in _FUNCTIONS and (following.kind != "MARK" or following.text == "("):
            try:
                found += _FUNCTIONS[token.text](cursor.fork(at + 1), token)
            except InputError as error:
                found.append(error)
    return found


def find_functions(cursor: Cursor) -> list[Definition]:
    """Also records the aliases in `cursor`."""
    found: list[Definition] = []
    while not cursor.at_close:
        start = cursor.token
        if start.text in _STARTS:
            cursor.at += 1
            found += _FUNCTIONS.get(start.text, _module)(cursor, start)
            cursor.skip_location()
        elif _at_alias_definition(cursor):
            if start.text in cursor.aliases:
                cursor.fail(f"the alias {start} is defined twice")
            cursor.at += 2
            cursor.aliases[start.text] = cursor.at
            _skip_other(cursor)
        elif _at_metadata(cursor) or start.kind == "VALUE" or _OP_NAME.fullmatch(start.text):
            _skip_other(cursor)
        else:
            cursor.expected("a function or a module")
    return found
