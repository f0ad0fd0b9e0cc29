"""Reads programs from MLIR text. Every fault is an InputError with its line and column."""

import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from difftest.errors import InputError
from difftest.ir import limits
from difftest.ir.program import Program
from difftest.ir.syntax.function import Function, read_definition
from difftest.ir.syntax.missing import describe_missing, missing_ops
from difftest.ir.syntax.outline import Definition, find_functions
from difftest.ir.syntax.tokens import Cursor, Token, quote, tokenize

__all__ = ["Function", "Section", "read_file", "read_functions", "read_program", "split_sections"]

_SEPARATOR = re.compile(r"^(?=[ \t]*+// -----(?://.*|[ \t]*)$)", re.MULTILINE)
"""lit's `// -----`, and the banner above each of `mlir-opt`'s IR dumps."""
_NAMES_SHOWN = 8


class Section(NamedTuple):
    """A part of a file that stands alone."""

    source: str
    line: int
    text: str


def _require_small(size: int, source: str) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise InputError(source, 1, 1, f"it is over the limit of {limits.MAX_FILE_BYTES} bytes")


def read_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limits.MAX_FILE_BYTES + 1)
        _require_small(len(data), str(path))
        return data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(str(path), 1, 1, f"cannot read it: {error.strerror}") from None
    except UnicodeDecodeError as error:
        lines = error.object[: error.start].decode().split("\n")
        raise InputError(str(path), len(lines), len(lines[-1]) + 1, "it is not UTF-8") from None


def split_sections(text: str, source: str = "<text>") -> list[Section]:
    _require_small(len(text), source)
    sections: list[Section] = []
    line = 1
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    for part in _SEPARATOR.split(text, maxsplit=limits.MAX_SECTIONS):
        if len(sections) == limits.MAX_SECTIONS:
            raise InputError(source, line, 1, f"it is over the limit of {len(sections)} sections")
        sections.append(Section(source, line, part))
        line += part.count("\n")
    return sections


@lru_cache(maxsize=2)
def _outline(section: Section) -> tuple[Cursor, list[Definition]]:
    """Cached, since the functions of one module are often read one after another."""
    cursor = tokenize(section.text, section.source, section.line)
    return cursor, find_functions(cursor)


def _names(definitions: list[Definition]) -> str:
    names = [quote(definition.name) for definition in definitions[:_NAMES_SHOWN]]
    return ", ".join(names + ["..."] * (len(definitions) > _NAMES_SHOWN))


def _chosen(definitions: list[Definition], function: str | None) -> list[Definition]:
    wanted = "main" if function is None else function.removeprefix("@")
    named = [definition for definition in definitions if definition.name == wanted]
    if named or function is not None:
        return named
    return [definition for definition in definitions if not definition.private] or definitions


def _refuse_missing_ops(sections: list[Section], function: str | None) -> None:
    """Whatever else is wrong with a file, mending that would not make up for these."""
    missing: list[Token] = []
    for section in sections:
        with suppress(InputError):
            cursor, definitions = _outline(section)
            if len(chosen := _chosen(definitions, function)) == 1:
                missing += missing_ops(cursor, chosen[0], definitions)
    if missing:
        raise InputError(sections[0].source, *missing[0].place, describe_missing(missing))


def read_functions(sections: list[Section], function: str | None = None) -> dict[int, Function]:
    """By section: the function called `function`, else `@main`, else the only public one.

    Sections that hold no such function are left out, but one must.
    """
    found, seen = {}, []
    for index, section in enumerate(sections):
        cursor, definitions = _outline(section)
        seen += definitions
        chosen = _chosen(definitions, function)
        if len({definition.name for definition in chosen}) > 1:
            cause = f"no function is @main: choose one of {_names(chosen)} with --function"
            cursor.fail(cause, chosen[0].start)
        if len(chosen) > 1:
            cursor.fail(f"the function {quote(chosen[0].name)} is defined twice", chosen[1].start)
        try:
            if chosen:
                found[index] = read_definition(cursor, chosen[0], definitions)
        except InputError:
            _refuse_missing_ops(sections[index:], function)
            raise
    if not found:
        wanted = (function or "").removeprefix("@")
        cause = f"there is no function {quote(wanted)}, only {_names(seen)}"
        raise InputError(sections[0].source, 1, 1, cause if seen else "it holds no func.func")
    return found


def read_program(text: str, source: str = "<text>", function: str | None = None) -> Program:
    """The one program in `text`."""
    first, *others = read_functions(split_sections(text, source), function).values()
    if others:
        raise InputError(source, *others[0].place, "a second section holds a program too")
    return first.program
