"""A reproducer's `run.sh`, and the search for its control.

A control is a near variant of the failing case that the compiler gets right. It shows a
maintainer that the script, the inputs and the expected values are sound.
"""

import shlex
import textwrap
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import resources
from typing import NamedTuple

from difftest.engine.backend import BatchError
from difftest.engine.worker import WorkerError
from difftest.kit.experiments import AnyEvidence
from difftest.kit.tools import run_tool

_NO_CONTROL = 'cannot_tell "no near variant is known to be right"'
_END = '[ -z "$differ" ] || fault "the values differ"\n'


class Control(NamedTuple):
    shows: str
    """In words, for the script to print."""
    commands: str
    files: Mapping[str, str] = {}
    """Those that only the control reads."""
    is_right: Callable[[], bool] | None = None
    """Tries it. Without this, the search runs `run.sh control` itself."""


@dataclass(frozen=True)
class Reproducer:
    """The shell runs in the reproducer's folder, with a scratch folder in `$work`.

    It can call the functions of `run.sh.txt`, and must name to `need` every tool whose absence
    could pass for the fault. A script that reaches its end has shown the fault only if a
    `compare` differed.
    """

    evidence: AnyEvidence
    files: Mapping[str, str]
    functions: str
    """What the fault and the control share."""
    commands: str
    """Those that show the fault."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """Their values stay text, whatever they hold."""
    time_limit: int = 60
    """The default of TIME_LIMIT."""

    def with_control(self, control: Control | None) -> dict[str, str]:
        """The files by name, with `run.sh`."""
        controlled = _NO_CONTROL
        if control:
            controlled = f"printf 'control: %s\\n' {shlex.quote(control.shows)}\n{control.commands}"
        first, second = (textwrap.indent(x.strip(), "  ") for x in (controlled, self.commands))
        variables = {"KIND": self.evidence.verdict.kind, **self.variables}
        script = [
            resources.files(__package__).joinpath("run.sh.txt").read_text(encoding="utf-8"),
            f': "${{TIME_LIMIT:={self.time_limit}}}"\n',
            *(f"{name}={shlex.quote(value)}\n" for name, value in variables.items()),
            f"\n{self.functions.strip()}\n\n",
            f'if [ "${{1-}}" = control ]; then\n{first}\nelse\n{second}\nfi\n',
            _END,
        ]
        return {**self.files, **(control.files if control else {}), "run.sh": "".join(script)}

    def find_control(
        self, candidates: Iterable[Control], variables: Mapping[str, str] | None = None
    ) -> Control | None:
        """The first that is seen to be right, so give the nearest first.

        `variables` point the script at the tools, where the search runs it.
        """
        for control in candidates:
            with suppress(WorkerError, BatchError):
                if control.is_right() if control.is_right else self._passes(control, variables):
                    return control
        return None

    def _passes(self, control: Control, variables: Mapping[str, str] | None) -> bool:
        command, files = ["sh", "run.sh", "control"], list(self.with_control(control).items())
        return self.evidence.isolated(run_tool, command, "", files, variables).status == 0
