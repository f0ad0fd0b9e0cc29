"""Reads what it can of a user's files, and says why it leaves out the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from difftest.errors import InputError, UserError
from difftest.ir.program import Program
from difftest.ir.reader import Section, read_file, split_sections
from difftest.ir.syntax.function import read_unverified
from difftest.ir.syntax.missing import describe_missing, missing_ops
from difftest.ir.syntax.outline import Definition, every_function
from difftest.ir.syntax.tokens import tokenize
from difftest.mutate.adapt import UnusableError, as_seed
from difftest.mutate.respell import with_func_ops, with_integers


class Reading(NamedTuple):
    """What came of one function, or of a part of a file in which none could be found."""

    file: str
    """From the folder that the user named, if any."""
    line: int
    function: str | None
    program: Program | None = None
    cause: str = ""
    """Why there is no program."""
    lacking: tuple[str, ...] = ()
    """The ops that it needs and the language lacks."""

    @property
    def name(self) -> str:
        return f"{self.file}:{self.line}" + (f" @{self.function}" if self.function else "")


def _unread(error: InputError) -> Reading:
    return Reading(error.source, error.line, None, cause=error.cause)


class _Functions:
    def __init__(self, section: Section, text: str) -> None:
        self.cursor = replace(tokenize(text, section.source, section.line), lenient=True)
        self.found = every_function(self.cursor)
        self.definitions = [each for each in self.found if isinstance(each, Definition)]

    def read(self, number: int) -> Reading:
        cursor, found = self.cursor, self.found[number]
        if isinstance(found, InputError):
            return _unread(found)
        reading = Reading(cursor.source, found.start.line, found.name)
        try:
            function = read_unverified(cursor, found, self.definitions)
            return reading._replace(program=as_seed(function.program))
        except UnusableError as error:
            return reading._replace(cause=str(error))
        except InputError as error:
            missing = missing_ops(cursor, found, self.definitions)
            lacking = tuple(dict.fromkeys(token.text.strip('"') for token in missing))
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
        yield _unread(error)
        return
    for number in range(len(written.found)):
        reading = written.read(number)
        yield respelt.read(number) if respelt and not reading.program else reading


def _files(path: Path) -> list[tuple[Path, str]]:
    if not path.exists():
        raise UserError(f"{path}: there is no such file or folder of seeds")
    if not path.is_dir():
        return [(path, path.name)]
    found = (file for file in sorted(path.rglob("*.mlir")) if file.is_file())
    return [(file, file.relative_to(path).as_posix()) for file in found]


def read_seed_files(paths: Iterable[Path]) -> Iterator[Reading]:
    """Of each file, and of each `.mlir` file at any depth in each folder."""
    files = {file.resolve(): name for path in paths for file, name in _files(path)}
    for file, name in files.items():
        try:
            sections = split_sections(read_file(file), name)
        except InputError as error:
            yield _unread(error)._replace(file=name)
        else:
            yield from (reading for section in sections for reading in _read_section(section))
