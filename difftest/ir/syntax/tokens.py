"""Turns text into tokens, and walks over them.

MLIR has no one grammar, since each op chooses its own form. So the reader descends by hand, as
MLIR's does, and an op's declared `syntax` guides it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, NoReturn, TypeVar

from difftest.errors import InputError
from difftest.ir import limits

T = TypeVar("T")

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_PATTERNS = {
    "SPACE": r"(?:\s++|//[^\n]*+)++",
    # A constant's elements are one token, so that a table costs no more than a number.
    "DENSE": r"dense\s*<(?:[^<>/]++|//[^\n]*+)*+>",
    "SHAPED": r"(?:tensor|vector)\s*<[^<>()\n]*+>|memref\s*<(?:[^<>()\n]++|<[^<>()\n]*+>)*+>",
    "FLOAT": r"[0-9]++\.[0-9]*(?:[eE][-+]?[0-9]+)?",
    "INTEGER": r"0x[0-9a-fA-F]+|[0-9]+",
    "STRING": _STRING,
    "VALUE": r"%[A-Za-z0-9_$.-]+(?:#[0-9]+)?",
    "SYMBOL": rf"@(?:[A-Za-z0-9_$.]+|{_STRING})",
    "ALIAS": r"[#!][A-Za-z_][A-Za-z0-9_$.]*",
    "BLOCK": r"\^[A-Za-z0-9_$.-]+",
    "WORD": r"[A-Za-z_][A-Za-z0-9_$.]*",
    "MARK": r"->|[!#-_a-~]",
    "STRAY": r".",
}
"""By the kind of token. The first that matches wins."""
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items()))

_STRAYS = {
    '"': "the string is not closed",
    "\x1b": "this is a terminal's colour code; save the text without colours",
    "`": "this looks like a Markdown code fence; delete it, and the one that closes it",
}

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_LONGEST_QUOTE = 60


class Token(NamedTuple):
    kind: str
    text: str
    line: int
    column: int

    @property
    def place(self) -> tuple[int, int]:
        return self.line, self.column

    def __str__(self) -> str:
        return "the end of the text" if self.kind == "END" else quote(self.text)


def quote(text: str) -> str:
    """A user's text for a message: short, on one line, and with no control character."""
    return ascii(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


@dataclass
class Cursor:
    """A position among one section's tokens."""

    source: str
    tokens: list[Token]
    closers: dict[int, int]
    """The position of each opening bracket's partner."""
    aliases: dict[str, int] = field(default_factory=dict)
    """Where the value of each `#alias` and `!alias` starts."""
    at: int = 0
    lenient: bool = False
    """For seeds, which are only material: any size is read, and unknown attributes are dropped."""

    @property
    def token(self) -> Token:
        return self.tokens[self.at]

    def peek(self) -> Token:
        return self.tokens[min(self.at + 1, len(self.tokens) - 1)]

    def fork(self, at: int | None = None) -> Cursor:
        return replace(self, at=self.at if at is None else at)

    def fail(self, cause: str, token: Token | None = None) -> NoReturn:
        raise InputError(self.source, *(token or self.token).place, cause)

    def expected(self, what: str) -> NoReturn:
        self.fail(f"expected {what}, not {self.token}")

    def sees(self, text: str) -> bool:
        return self.tokens[self.at].text == text

    def accept(self, text: str) -> bool:
        seen = self.tokens[self.at].text == text
        self.at += seen
        return seen

    def expect(self, *texts: str) -> None:
        for text in texts:
            if not self.accept(text):
                self.expected(f"'{text}'")

    def take(self, kind: str, what: str) -> Token:
        token = self.tokens[self.at]
        if token.kind != kind:
            self.expected(what)
        self.at += 1
        return token

    def separated(self, read: Callable[[], T]) -> list[T]:
        items = [read()]
        while self.accept(","):
            items.append(read())
        return items

    def bracketed(self, opener: str, read: Callable[[], T]) -> list[T]:
        self.expect(opener)
        items = [] if self.sees(_CLOSERS[opener]) else self.separated(read)
        self.expect(_CLOSERS[opener])
        return items

    @property
    def at_close(self) -> bool:
        return self.token.kind == "END" or self.token.text in _CLOSERS.values()

    def skip(self) -> None:
        """Pass one token, or a whole group in brackets or angle brackets."""
        depth = 0
        while True:
            if self.at_close:
                self.expected("'>'" if depth else "more")
            depth += self.sees("<") - self.sees(">")
            self.at = self.closers.get(self.at, self.at) + 1
            if depth <= 0:
                return

    def skip_group(self, opener: str) -> Cursor:
        """Pass a group, and give a cursor on its first token."""
        if not self.sees(opener):
            self.expected(f"'{opener}'")
        inside = self.fork(self.at + 1)
        self.skip()
        return inside

    def skip_location(self) -> None:
        if self.accept("loc"):
            self.skip_group("(")

    def resolve(self) -> Cursor:
        """This cursor or, if it stands on an alias, a cursor on what that stands for."""
        cursor = self
        for _ in range(limits.MAX_NESTING):
            if cursor.token.text not in self.aliases:
                break
            cursor = self.fork(self.aliases[cursor.token.text])
        else:
            self.fail(f"the alias {self.token} is over the limit of {limits.MAX_NESTING} levels")
        self.at += cursor is not self
        return cursor


def _lex(text: str, source: str, line: int) -> Iterator[Token]:
    line_start, end = 0, (line, 1)
    for match in _TOKEN.finditer(text):
        kind, word, column = str(match.lastgroup), match[0], match.start() - line_start + 1
        if kind == "STRAY":
            raise InputError(source, line, column, _STRAYS.get(word, f"unexpected {word!a}"))
        if kind != "SPACE":
            yield Token(kind, word, line, column)
        if "\n" in word:
            line += word.count("\n")
            line_start = match.start() + word.rindex("\n") + 1
        if kind != "SPACE":
            end = line, match.end() - line_start + 1
    yield Token("END", "", *end)


def tokenize(text: str, source: str, first_line: int) -> Cursor:
    """Checks that brackets pair up, so that what is not read can be skipped."""
    cursor, open_brackets = Cursor(source, [], {}), list[int]()
    for at, token in enumerate(_lex(text, source, first_line)):
        cursor.tokens.append(token)
        if at > limits.MAX_TOKENS:
            cursor.fail(f"the text is over the limit of {limits.MAX_TOKENS} tokens", token)
        if token.text in _CLOSERS:
            open_brackets.append(at)
            if len(open_brackets) > limits.MAX_NESTING:
                cursor.fail(f"the nesting is over the limit of {limits.MAX_NESTING} levels", token)
        elif token.kind == "END" or token.text in _CLOSERS.values():
            if not open_brackets:
                if token.text:
                    cursor.fail(f"{token} closes nothing", token)
                break
            opener = cursor.tokens[open_brackets[-1]]
            if token.text != _CLOSERS[opener.text]:
                found = f"found {token}" if token.text else "the text ends"
                cursor.fail(f"{found} before the {opener} of line {opener.line} is closed", token)
            cursor.closers[open_brackets.pop()] = at
    return cursor
