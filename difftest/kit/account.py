"""What a backend saw when it ran its reproducer, for `report/reproducer.py` to set out."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from difftest.engine.failure import Diagnostic
from difftest.kit.diagnostics import function_name
from difftest.kit.lit import Test
from difftest.kit.reproducer import CANNOT_TELL, EXITS, FAULTY, RIGHT, Ending, Shown

_FRAME = re.compile(r"^ *#?\d+ .*?0x[0-9a-f]+ ?(.*)")
_NOISE = re.compile(
    r"PLEASE submit|Please report|Stack dump|\d+\.\tProgram arguments|CANNOT TELL|timeout: "
    r"|(CPU time limit|Aborted|Segmentation fault|Illegal instruction|Trace/breakpoint trap)"
)
_DUMPED_FUNCTION = re.compile(
    r"^# Machine code for function (?s:.*?)^# End machine code.*", re.MULTILINE
)
"""The machine verifier prints the whole function before it says what is wrong."""
_NODE = re.compile(r"\b0x[0-9a-f]{12}\b")
_NOT_THE_PLACE = re.compile(
    r"llvm::sys::|^(gsignal|raise|abort|pthread_kill|main)$|PassAdaptor|PassManager|MlirOptMain"
    r"|splitAndProcessBuffer|__libc|_start|report_fatal_error|PassModel|runPassPipeline"
)
_BUILD_PATH = re.compile(r"(?<![\w.])/[\w./+~-]*?/(?=(?:llvm|mlir|runtime)/(?:lib|include|src)/)")
_SIGNATURE = re.compile(r"(?<=\d: ).*: (?=Assertion )")
_MOST_LINES, _MOST_FRAMES, _LONGEST_LINE = 14, 10, 400
_MOST_NAMED_OPS = 3
_MLIR_OP = re.compile(r"^\s+(?:%.*? = )?\"?(\w+\.[\w.]+)(.*)", re.MULTILINE)
_MLIR_NEST = re.compile(
    r"^  (?:%.*? = )?(\w+\.\w+).*(?:\n  case \d+ )?\{\n(?P<body>(?:(?:   |  \^).*\n)+)",
    re.MULTILINE,
)
_MLIR_TYPE = re.compile(r"(?:vector|tensor|memref)<[^<>,]*|\b(?:index|[if]\d+)\b")
_MLIR_PLUMBING = re.compile(r"constant|const$|alloc$|copy$|empty$|dim$|yield$|func\.|util\.")

NO_ASSERTIONS = "compiles it, but has no assertions, so the fault may still be there"
POISON = ("poison",)
"""The observed values of a result that shows no wrong number when it is run."""


class Listing(NamedTuple):
    name: str
    """A file's, or words that introduce the text."""
    language: str
    text: str


class Result(NamedTuple):
    name: str
    expected: Sequence[str]
    observed: Sequence[str]


class Tried(NamedTuple):
    """A run of the script on one build."""

    build: str
    status: int
    did: str
    """Such as "fails the assertion". Empty if the run showed nothing."""
    exact_test: Callable[[], Test | None] | None = None
    """Makes a test that checks this build's code, if the build is right."""

    @staticmethod
    def of(build: str, shown: Shown, runs: bool) -> "Tried":
        right = "gives the expected values" if runs else "compiles it"
        unchecked = NO_ASSERTIONS * (shown.ending is Ending.UNCHECKED)
        said = {FAULTY: what_it_did(shown), RIGHT: right, CANNOT_TELL: unchecked}
        return Tried(build, shown.status, said.get(shown.status, ""))


@dataclass(frozen=True)
class Account:
    """Its words are the compiler's and its maintainers', never difftest's."""

    title: str
    opening: str
    sources: Sequence[Listing]
    command: str
    shown: Shown
    """The run of the script on the faulty build."""
    output: Sequence[Listing] = ()
    """What the command gives."""
    expected: str = ""
    """For a failure that has no values."""
    arguments: Sequence[str] = ()
    results: Sequence[Result] = ()
    remarks: Sequence[str] = ()
    to_run: Sequence[Listing] = ()
    """The further files and commands that give the results."""
    defined: Sequence[str] = ()
    """Why the input is defined, if it is not the case's own program."""
    also_defined: Sequence[str] = ()
    """What the input adds to the case's program."""
    control: str = ""
    builds: Sequence[Tried] = ()
    test: Test | None = None
    exits: str = EXITS
    """What the statuses of `run.sh` mean."""
    script: str = ""
    """What `run.sh` needs, and how to point it at another build."""
    try_build: Callable[[Path], Tried | None] | None = None
    """Runs the script on the build in a folder. None if that holds no such compiler."""
    at_hand: Sequence[Path] = ()
    """The folders of other builds, which are tried without being asked for."""


class Export(dict[str, str]):
    """A reproducer's files by name. A backend that gives a plain mapping gets a plainer report."""

    def __init__(self, files: Mapping[str, str], account: Account) -> None:
        test = {account.test.name: account.test.text} if account.test else {}
        super().__init__({**files, **test})
        self.account = account

    def with_account(self, account: Account) -> "Export":
        old = self.account.test and self.account.test.name
        return Export({name: text for name, text in self.items() if name != old}, account)


def title(tags: str, kind: str, construct: str, complaint: Diagnostic | None, place: str) -> str:
    """`place` is the function that a crash is in, if that is known."""
    place = "::".join(place.removeprefix("llvm::").split("::")[-2:])
    asserts = complaint and complaint.form in ("assertion", "misuse")
    what = {
        "mismatch": "Miscompile of",
        "timeout": "Hang on",
        "rejected": "Failure to compile",
        "invalid": "Invalid IR produced for",
        "trap": "Generated code traps for",
        "poison": "Poison introduced for",
        "undefined": "Undefined behaviour introduced for",
        "crash": f"{'Assertion failure' if asserts else 'Crash'}{f' in {place}' * bool(place)} for",
    }
    if kind == "crash" and complaint and complaint.form == "fatal":
        words = complaint.text.removeprefix("LLVM ERROR: ").rpartition(".cpp: ")[2]
        return f'{tags} "{words}" for {construct}'
    return f"{tags} {what.get(kind, kind)} {construct}"


def chain(ops: Iterable[str]) -> str:
    """The last ops of a function, the outermost first."""
    names = list(ops)[::-1]
    names = list(dict.fromkeys(names)) if len(names) > _MOST_NAMED_OPS else names
    runs = ((name, len(list(same))) for name, same in groupby(names[:_MOST_NAMED_OPS]))
    return " of ".join(f"chained {name}" if count > 1 else name for name, count in runs)


def mlir_construct(text: str) -> str:
    """Such as "arith.trunci nsw of arith.shrsi on i16"."""
    if nest := _MLIR_NEST.search(text):
        inner = mlir_construct(nest["body"])
        if inner.startswith("a copy on "):
            return f"{nest[1]} that yields {inner.removeprefix('a copy on ')}"
        return f"{nest[1]} around {inner}"
    ops = [op for op in _MLIR_OP.findall(text) if not _MLIR_PLUMBING.search(op[0])]
    names = (
        " ".join([name, *re.findall(r"\bn[su]w\b|\bcast_unsigned", rest)]) for name, rest in ops
    )
    found = _MLIR_TYPE.findall(ops[0][1].rpartition(" : ")[2] if ops else "")
    types = [name + ">" * ("<" in name) for name in found or _MLIR_TYPE.findall(text)]
    if len(ops) == 1 and " to " in ops[0][1] and types[1:]:
        return f"{chain(names)} from `{types[0]}` to `{types[1]}`"
    word = "from" if ops and " to " in ops[0][1] else "on"
    return f"{chain(names) or 'a copy'}{''.join(f' {word} `{name}`' for name in types[:1])}"


def complaint_in(log: str, stack: Sequence[str] = ()) -> str:
    """A tool's last words as a tracker wants them: no addresses, and only the innermost frames."""
    lines, frames, nodes = [], [], dict[str, str]()
    for line in _DUMPED_FUNCTION.sub("", log).splitlines():
        if frame := _FRAME.match(line):
            name = function_name(frame[1]) if not frame[1].startswith("(") else None
            frames += [name] if name else []
        elif line.strip() and not _NOISE.match(line):
            line = _BUILD_PATH.sub("", re.sub(r"^python[\d.]*: ", "", line))
            # A release build names the nodes of a DAG by their addresses.
            line = _NODE.sub(lambda node: nodes.setdefault(node[0], f"t{len(nodes)}"), line)
            if len(line) > _LONGEST_LINE:
                line = _SIGNATURE.sub("", line)
            lines.append(line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]} ...")
    named = [name for name in frames or stack if not _NOT_THE_PLACE.search(name)]
    numbered = [f"#{at} {name}" for at, name in enumerate(named[:_MOST_FRAMES])]
    return "\n".join([*lines[:_MOST_LINES], *["..."] * bool(lines[_MOST_LINES:]), *numbered])


def what_it_did(shown: Shown) -> str:
    if shown.values_differ:
        return "gives the wrong values"
    if "Assertion" in shown.log or "UNREACHABLE" in shown.log:
        return "fails the assertion"
    if shown.hangs:
        return "hangs"
    if "LLVM ERROR" in shown.log:
        return "aborts with a fatal error"
    if shown.ending is Ending.SIGNAL:
        return "crashes"
    if shown.ending is Ending.ERROR:
        return "stops with the error"
    return shown.fault.removeprefix("it ")
