"""The errors that mean the user has something to correct. Commands exit 2 on them."""

import unicodedata


class UserError(Exception):
    """Bad input, bad usage or a missing tool."""


class InputError(UserError):
    """A fault at one place in a file. Lines and columns count from 1."""

    def __init__(self, source: str, line: int, column: int, cause: str) -> None:
        super().__init__(source, line, column, cause)
        self.source, self.line, self.column, self.cause = source, line, column, cause

    def __str__(self) -> str:
        return f"{self.source}:{self.line}:{self.column}: {self.cause}"


class MissingBackendError(UserError):
    """This host cannot run a backend. The message says how to get it."""


class MissingPassError(MissingBackendError):
    """A build of a compiler works, but lacks a pass, a plugin or a target that was asked for."""


class HostError(UserError):
    """The machine cannot do the work, so no compiler is at fault. The message gives the remedy."""


def with_odd_character(cause: str, rest: str) -> str:
    """Names the first character of `rest` if it only looks like ASCII, as pasted text often has."""
    if rest[:1].isascii():
        return cause
    return f"{cause} (found {unicodedata.name(rest[0], ascii(rest[0])).lower()})"
