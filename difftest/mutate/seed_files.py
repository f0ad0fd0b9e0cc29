"""Reads what it can of a user's file, and says why it leaves out the rest."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from difftest.errors import InputError
from difftest.ir.program import Program
from difftest.ir.reader import Section, read_file, split_sections
from difftest.ir.syntax.function import read_unverified
from difftest.ir.syntax.missing import describe_missing, missing_ops
from difftest.ir.syntax.outline import Definition, every_function
from difftest.ir.syntax.tokens import tokenize
from difftest.mutate.adapt import UnusableError, as_seed
from difftest.mutate.respell import with_func_ops, with_integers

_TERMINATORS = (".yield", ".return", ".terminator")
"""They only come with other ops, and would crowd those out of the list of what is lacking."""
_EXPECTED_ERROR = re.compile(r"//.*\bexpected-error(?:-re)?\s*(?:@\s*([-+]\d{1,9}|above|below))?")


class Reading(NamedTuple):
    """What came of one function, or of a part of a file in which none could be found."""

    file: str
    line: int
    function: str | None
    program: Program | None = None
    cause: str = ""
    """Why there is no program."""
    lacking: tuple[str, ...] = ()
    """The ops that it needs and the language lacks."""

    @staticmethod
    def of_error(error: InputError) -> "Reading":
        return Reading(error.source, error.line, None, cause=error.cause)

    @property
    def name(self) -> str:
        return f"{self.file}:{self.line}" + (f" @{self.function}" if self.function else "")


def _lines_in_error(section: Section) -> Iterator[int]:
    """Those that the comments of `--verify-diagnostics` point at."""
    lines = section.text.split("\n")
    for at, line in enumerate(lines):
        if match := _EXPECTED_ERROR.search(line):
            step = {"above": -1, "below": 1}.get(match[1])
            target = at + (step or int(match[1] or 0))
            while step and 0 <= target < len(lines) and lines[target].lstrip().startswith("//"):
                target += step
            yield section.line + target


class _Functions:
    def __init__(self, section: Section, text: str) -> None:
        self.cursor = replace(tokenize(text, section.source, section.line), lenient=True)
        self.found = every_function(self.cursor)
        self.definitions = [each for each in self.found if isinstance(each, Definition)]
        self._in_error = list(_lines_in_error(section))

    def read(self, number: int) -> Reading:
        cursor, found = self.cursor, self.found[number]
        if isinstance(found, InputError):
            return Reading.of_error(found)
        reading = Reading(cursor.source, found.start.line, found.name)
        end = cursor.tokens[cursor.closers[found.body - 1]]
        # It may break a rule that only MLIR knows, and refusing it would be no compiler's fault.
        if any(found.start.line <= line <= end.line for line in self._in_error):
            return reading._replace(cause="its test expects an error")
        try:
            function = read_unverified(cursor, found, self.definitions)
            return reading._replace(program=as_seed(function.program))
        except UnusableError as error:
            return reading._replace(cause=str(error))
        except InputError as error:
            missing = missing_ops(cursor, found, self.definitions)
            names = dict.fromkeys(token.text.strip('"') for token in missing)
            lacking = tuple(name for name in names if not name.endswith(_TERMINATORS))
            cause = describe_missing(missing) if missing else f"line {error.line}: {error.cause}"
            return reading._replace(cause=cause, lacking=lacking)


def _read_section(section: Section) -> Iterator[Reading]:
    """A function that only moves its floats keeps them."""
    text = with_func_ops(section.text)
    integers = with_integers(text)
    try:
        written = _Functions(section, text)
        respelt = _Functions(section, integers) if integers != text else None
    except InputError as error:
        yield Reading.of_error(error)
        return
    for number in range(len(written.found)):
        reading = written.read(number)
        yield respelt.read(number) if respelt and not reading.program else reading


def read_seed_file(path: Path) -> list[Reading]:
    """Raises InputError if it is no text, or too large."""
    sections = split_sections(read_file(path), str(path))
    return [reading for section in sections for reading in _read_section(section)]
