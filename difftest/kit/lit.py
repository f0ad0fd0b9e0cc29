"""Parts of a regression test for lit."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from difftest.kit.reproducer import Reproducer

_VALUE = re.compile(r"%([\w.]+)")


class Test(NamedTuple):
    path: str
    """In the compiler's repository."""
    text: str
    remark: str = ""
    weak: bool = False
    """Whether some wrong code would pass, so that the code of any right build checks more."""
    fails_on: str = ""
    """The build on which it was seen to fail. Empty if it could not be run."""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def named(self, words: Sequence[str]) -> "Test":
        """The file and its function, less the first words if the folder says as much."""
        folder, _, name = self.path.rpartition("/")
        old, _, suffix = name.partition(".")
        said = folder.lower().split("/")
        start = next((at for at in (2, 1) if words[at:] and "".join(words[:at]) in said), 0)
        words = words[start:]
        # LLVM reads a name that starts with a digit as a value's number.
        function = "_".join(["test"] * words[0][0].isdigit() + list(words))
        place = rf"(@|LABEL: |prefix=){old.replace('-', '_')}\b"
        stem = ("_" if "_" in old else "-").join(words)
        # The output repeats the function's name, so that must hold nothing which is ruled out.
        clashes = any(banned in function for banned in re.findall(r"-NOT: (.*)", self.text))
        text = self.text if clashes else re.sub(place, rf"\g<1>{function}", self.text)
        return self._replace(path=f"{folder}/{stem}.{suffix}", text=text)


def file_name(words: str) -> str:
    """From the construct that the test holds."""
    dialects = "arith|vector|tensor|math|memref|tosa|scf|linalg|affine"
    plain = re.sub(rf"\b(?:of|around|that|on|to|at|with|from|{dialects})\b", "", words)
    plain = re.sub(r"<(\d+) x (\w+)>", r"v\1\2", plain).replace("?", "dyn")
    return "-".join(re.findall(r"[a-z0-9]+", plain.lower())[:8])


def literal(line: str) -> str:
    """Two brackets or braces in a row would start a pattern."""
    return re.sub(r"([\[{])(?=\1)", r"{{[\1]}}", line)


def line_checks(prefix: str, lines: Sequence[str]) -> list[str]:
    """For FileCheck, which must find these lines of assembly in a row."""
    checks, follows = [], False
    for line in lines:
        # Constants, comments and blank lines need not stand next to the code.
        if is_code := bool(line) and not line.startswith(("#", "//", ";")):
            checks.append(f"{prefix}{'-NEXT' * follows}: {literal(line)}")
        follows = is_code and not line.startswith(".")
    return checks


def function_checks(prefix: str, lines: Sequence[str]) -> Iterator[str]:
    """For a function in LLVM IR or MLIR, whatever its values are called."""
    known: set[str] = set()

    def captured(value: re.Match[str]) -> str:
        name = re.sub(r"^(?=\d)", "V", value[1].upper().replace(".", "_"))
        is_new = name not in known or value.string[value.end() :].startswith(" = ")
        known.add(name)
        return f"%[[{name}{':.+' * is_new}]]"

    head, *body = (re.sub(r" +(//|;) .*| #\d+(?= \{)", "", line).strip() for line in lines)
    start, _, parameters = head.partition("(")
    yield f"{prefix}-LABEL: {start}("
    if "%" in parameters:
        yield f"{prefix}-SAME: {_VALUE.sub(captured, literal(parameters.removesuffix(' {')))}"
    follows = True
    for line in body[:-1]:
        if line:
            yield f"{prefix}{'-NEXT' * follows}: {_VALUE.sub(captured, literal(line))}"
        follows = bool(line)


def pinned_test(comment: str, command: str, label: str, wrong: Sequence[str]) -> list[str]:
    """It passes if `command` prints `label`, but not the `wrong` lines in a row."""
    return [
        f"{comment} RUN: {command} > %t",
        f"{comment} RUN: FileCheck %s < %t",
        f"{comment} RUN: not FileCheck %s --check-prefix=WRONG < %t",
        "",
        f"{comment} CHECK-LABEL: {label}",
        f"{comment} This is the miscompiled code.",
        *line_checks(f"{comment} WRONG", wrong),
    ]


def no_right_code(updater: str, checks: str) -> str:
    """The remark of a weak test. `checks` is a clause that says what it does."""
    return f"It {checks}. The full checks need a build with the fix; `{updater}` writes them."


def first_failing(
    script: Reproducer, tests: Iterable[Test], build: str, **variables: str
) -> Test | None:
    """The first that is seen to fail on `build` or, where none can be run, the first of all."""
    untried = None
    for test in tests:
        passes = script.run_test(test.text, **variables)
        if passes is False:
            return test._replace(fails_on=build)
        untried = untried or (test if passes is None else None)
    return untried
