"""Reads the `// difftest-KEY: VALUE` comments of a section."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple, NoReturn

from difftest.errors import InputError, with_odd_character
from difftest.ir import limits
from difftest.ir.reader import Section
from difftest.ir.syntax.tokens import quote

FORMAT = 1
STATUSES = ("open", "fixed")

_COMMENT = re.compile(r'[^"/]*+//++\s*+')
_KEY = re.compile(r"difftest[-_]([\w-]*+)\s*+(:?)\s*+", re.IGNORECASE)
_LIKE_JSON = re.compile(r'["{[]|(?:-?[0-9.]++|true|false|null)$')
_LIKE_A_RUN = re.compile(
    r'(?:[^/(:][^:]{0,30}+:|(?:difftest\s++)?(?:\w[^\s{["]*+)?)[\s:=]*+'
    r"(?=[\[\s]*+\{\s*+\W?(?:args|expect)\W?\s*+:)",
    re.IGNORECASE,
)
"""Any key, or none, before what can only be meant as a run. A second `//` comments it out."""
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[][{}]')
_NOT_A_TITLE = re.compile(
    r"difftest-|(?i:difftest[-_][\w-]*\s*:)|-----|(?:RUN|CHECK[\w-]*|REQUIRES|UNSUPPORTED|XFAIL):|$"
)
"""Our own lines, separators, lit's and FileCheck's directives, and blank comments."""
_JOINERS = "\u200c\u200d"
"""Invisible, but part of a Persian or Hindi word, or of an emoji."""


class Comment(NamedTuple):
    source: str
    line: int
    column: int
    """Where the value starts."""
    key: str
    text: str

    def fail(self, cause: str, offset: int = 0) -> NoReturn:
        raise InputError(self.source, self.line, self.column + offset, cause)

    def json(self) -> Any:
        depth = 0
        for match in _STRING_OR_BRACKET.finditer(self.text):
            depth += (match[0] in "[{") - (match[0] in "]}")
            if depth > limits.MAX_NESTING:
                cause = f"the nesting is over the limit of {limits.MAX_NESTING} levels"
                self.fail(cause, match.start())
        try:
            return json.loads(self.text, object_pairs_hook=self._object)
        except json.JSONDecodeError as error:
            cause = with_odd_character(error.msg, self.text[error.pos :])
            self.fail(f"the value of difftest-{self.key} is not JSON: {cause}", error.pos)
        except ValueError:
            self.fail("a number has too many digits")

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        """JSON would keep the last, and so pass over a wrong `expect`."""
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1:
                self.fail(f"the key {quote(key)} is given twice")
        return dict(pairs)

    def note(self) -> Any:
        if self.key != "status":
            return self.json()
        if self.text not in STATUSES:
            self.fail(f"the status must be open or fixed, not {quote(self.text)}")
        return self.text


def _note(source: str, number: int, line: str, start: int) -> Comment | None:
    """The comment whose words begin at `start`, if it is meant for difftest."""
    match = _KEY.match(line, start)
    if not match:
        return None
    key = match[1].lower().replace("_", "-")
    comment = Comment(source, number, match.end() + 1, key, line[match.end() :].rstrip())
    # In any other spelling, words such as "Difftest-based" may begin a plain comment.
    exact = line.startswith("difftest-", start) and "///" not in line[:start]
    ours = match[2] and key in ("run", "format", "status")
    if not (exact or ours or _LIKE_JSON.match(comment.text)):
        return None
    if not (key and match[2]):
        comment.fail("a difftest comment is written '// difftest-KEY: VALUE'")
    return comment


def _comments(section: Section) -> Iterator[Comment]:
    for number, line in enumerate(section.text.split("\n"), section.line):
        if not (opening := _COMMENT.match(line)):
            continue
        comment = _note(section.source, number, line, opening.end())
        key = comment and comment.key
        # A run that went unread would let a wrong `expect` pass.
        if key in ("args", "expect") or (key != "run" and _LIKE_A_RUN.match(line, opening.end())):
            cause = 'this would not be read as a run: write // difftest-run: {"args": [...], ...}'
            raise InputError(section.source, number, opening.end() + 1, cause)
        if comment:
            yield comment


def read_comments(section: Section) -> list[Comment]:
    """All but the format line, which is checked here."""
    comments: list[Comment] = []
    for comment in _comments(section):
        if len(comments) == limits.MAX_COMMENTS:
            comment.fail(f"the case is over the limit of {limits.MAX_COMMENTS} difftest comments")
        if comment.key != "format":
            comments.append(comment)
        elif not re.fullmatch("[1-9][0-9]{0,8}", comment.text):
            comment.fail(f"the format must be a number from 1, not {quote(comment.text)}")
        elif int(comment.text) > FORMAT:
            comment.fail(f"format {comment.text} needs a newer difftest: this one reads {FORMAT}")
    return comments


def read_title(section: Section) -> str:
    """The first plain comment above the code."""
    for line in map(str.strip, section.text.split("\n")):
        if line and not line.startswith("//"):
            break
        text = line.lstrip("/").strip()
        if not _NOT_A_TITLE.match(text):
            return text
    return ""


def format_title(title: str) -> str:
    """One comment line, which cannot be taken for a note or a separator."""
    text = " ".join("".join(c if c.isprintable() or c in _JOINERS else " " for c in title).split())
    # `mlir-opt --split-input-file` cuts at the separator even in the middle of a line.
    text = text.lstrip("/ ").replace("// -----", "// - ----")
    mistakable = any(pattern.match(text) for pattern in (_NOT_A_TITLE, _KEY, _LIKE_A_RUN))
    return f"// ({text})" if mistakable else f"// {text}"


def format_note(key: str, value: Any) -> str:
    if not re.fullmatch(r"[\w-]+", key) or (key == "status" and value not in STATUSES):
        raise ValueError(f"{key!r} with {value!r} is no note")
    text = value if key == "status" else json.dumps(value).replace("// -", "\\/\\/ -")
    return f"// difftest-{key}: {text}"
