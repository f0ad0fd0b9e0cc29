"""A reproducer's `run.sh`, and what running it shows.

A control is a variant of the failing case that differs in one respect, and that the compiler gets
right. It shows a maintainer that the script, the inputs and the expected values are sound.
"""

import re
import shlex
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from importlib import resources
from typing import NamedTuple

from difftest.errors import HostError
from difftest.kit.diagnostics import parse_log
from difftest.kit.toolchains import find_program
from difftest.kit.tools import run_tool

FAULTY, RIGHT, CANNOT_TELL = 1, 0, 2
LOCAL = "local.sh"
EXITS = "1 while the fault is there, 0 once it is gone and 2 if it cannot tell"

_NO_CONTROL = 'cannot_tell "no variant that differs in one respect is known to be right"'
_END = '[ -z "$differ" ] || fault "the values differ"\n'
_LOCAL_HEADING = "# Where this machine has the tools. Leave this file out of a report.\n"
_FILECHECKS = ("FileCheck", *(f"FileCheck-{major}" for major in range(30, 15, -1)))
_RUN_LINE = re.compile(r"^(?:;|//) RUN: (.*)", re.MULTILINE)
_VARYING = re.compile(r"'[^']*'|\"[^\"]*\"|[%@]\w+|<[^<>]*>|\S*[\d/]\S*|[;:] |[^\x20-\x7e]")


class Control(NamedTuple):
    shows: str
    """A clause for the script and the report, such as "it is right with -mcpu=x86-64"."""
    commands: str
    files: Mapping[str, str] = {}
    """Those that only the control reads."""


class Ending(Enum):
    """What the script passed to `ending`."""

    HANG = "hang"
    SIGNAL = "signal"
    ERROR = "error"
    UNCHECKED = "unchecked"
    """The build got through, and lacks the assertions that show the fault."""


class Shown(NamedTuple):
    """A run of the script."""

    status: int
    printed: str
    log: str

    def said(self, label: str) -> list[str]:
        """The rest of each printed line that starts with `label`."""
        lines = self.printed.splitlines()
        return [line.removeprefix(label) for line in lines if line.startswith(label)]

    @property
    def output(self) -> str:
        """What the script passed to `show`."""
        return "".join(f"{line}\n" for line in self.said("| "))

    @property
    def fault(self) -> str:
        return "".join(self.said("FAULT: "))

    @property
    def ending(self) -> Ending | None:
        return next(map(Ending, self.said("ENDING: ")), None)

    @property
    def hangs(self) -> bool:
        return self.ending is Ending.HANG

    @property
    def values_differ(self) -> bool:
        return self.status == FAULTY and self.said("expected: ") != self.said("observed: ")

    @property
    def outcome(self) -> object:
        """Equal for two runs that show one fault, whichever command met it."""
        said = self.hangs or parse_log(self.log) or self.fault.partition(" ")[2]
        return self.status, self.values_differ, said


def template(package: str, name: str) -> str:
    return resources.files(package).joinpath(name).read_text(encoding="utf-8")


def steady_words(message: str) -> str:
    """The longest part of an error that names no type, value or place, for `$SAYS`."""
    first = next(iter(message.splitlines()), "")
    return max((part.strip() for part in _VARYING.split(first)), key=len)


@dataclass(frozen=True)
class Reproducer:
    """The shell runs in the reproducer's folder, with a scratch folder in `$work`.

    It can call the functions of `run.sh.txt`, and must name to `need` or `use` every tool whose
    absence could pass for the fault. A script that reaches its end has shown the fault only if a
    `compare` differed.
    """

    kind: str
    """Of the failure."""
    files: Mapping[str, str]
    functions: str
    """What the fault and the control share."""
    commands: str
    """Those that show the fault."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """Their values stay text, whatever they hold."""
    local: Mapping[str, str] = field(default_factory=dict)
    """Defaults for the variables that name tools, which hold on this machine only."""
    time_limit: int = 60
    """The default of TIME_LIMIT."""
    exits: str = EXITS
    """What its statuses mean."""

    def with_control(self, control: Control | None) -> dict[str, str]:
        """The files by name, with `run.sh`."""
        controlled = _NO_CONTROL
        if control:
            controlled = f"printf 'control: %s\\n' {shlex.quote(control.shows)}\n{control.commands}"
        first, second = (textwrap.indent(x.strip(), "  ") for x in (controlled, self.commands))
        variables = {"KIND": self.kind, "SAYS": "", **self.variables}
        script = [
            template(__package__, "run.sh.txt").replace("@EXITS@", self.exits),
            f': "${{TIME_LIMIT:={self.time_limit}}}"\n',
            *(f"{name}={shlex.quote(value)}\n" for name, value in variables.items()),
            f'\n{self.functions.strip()}\n\nPATH="$work/bin:$PATH"\n',
            f'if [ "${{1-}}" = control ]; then\n{first}\nelse\n{second}\nfi\n',
            _END,
        ]
        files = {**self.files, **(control.files if control else {}), "run.sh": "".join(script)}
        if self.local:
            defaults = (
                f'[ -n "${{{name}-}}" ] || {name}={shlex.quote(value)}\n'
                for name, value in self.local.items()
            )
            files[LOCAL] = _LOCAL_HEADING + "".join(defaults)
        return files

    def run(self, control: Control | None = None, /, **variables: str) -> Shown:
        """The fault's commands, or else the control's."""
        command = ["sh", "run.sh", *["control"] * bool(control)]
        # Tools that the user's shell names are not the ones that the report will.
        variables = {**self.local, "LLVM_DISABLE_SYMBOLIZATION": "1", **variables}
        try:
            done = run_tool(command, "", self.with_control(control).items(), variables)
        except HostError as error:
            return Shown(CANNOT_TELL, "", str(error))
        return Shown(done.status, done.text, done.log)

    def find_control(self, candidates: Iterable[Control], **variables: str) -> Control | None:
        """The first that is seen to be right, so give the nearest first."""
        return next((c for c in candidates if self.run(c, **variables).status == RIGHT), None)

    def run_test(self, text: str, **variables: str) -> bool | None:
        """Whether a test for lit passes with the script's tools. None if it cannot be run."""
        filecheck = find_program(_FILECHECKS)
        if not filecheck or not find_program(["not"], str(filecheck.resolve().parent)):
            return None
        lines = "\n".join(_RUN_LINE.findall(text)).replace("%s", "test").replace("%t", '"$1"/t')
        lines = lines.replace("%mlir_c_runner_utils", '"$2"')
        commands = (
            f'need bash; cd "$here"; PATH="$PATH":{shlex.quote(str(filecheck.resolve().parent))}\n'
            'under_test bash -e -o pipefail test.sh "$work" "${RUNTIME-}" || fault "the test fails"'
        )
        files = {**self.files, "test": text, "test.sh": f"{lines}\n"}
        status = replace(self, files=files, commands=commands).run(**variables).status
        return None if status == CANNOT_TELL else status == RIGHT
