"""Runs a compiler's programs, and tells their failures from the machine's."""

import errno
import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from difftest.engine import cost
from difftest.engine.backend import Fault
from difftest.engine.problem import scratch_problem
from difftest.engine.worker import signal_name
from difftest.errors import HostError
from difftest.kit.diagnostics import headline, parse_log

Command = Sequence[str | Path]
Files = Iterable[tuple[str, str | bytes]]
"""Each file's name and content."""

_MAKE_ROOM = "free some space there, or set TMPDIR to another folder"
_RAISE_LIMITS = "run fewer workers with -j, or raise the limits on processes, files and memory"
_REINSTALL = "install it again, with the libraries that it needs"
_REMEDIES = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EROFS), _MAKE_ROOM),
    **dict.fromkeys((errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE), _RAISE_LIMITS),
}
_SAID_OF_THE_HOST = {
    re.compile("No space left on device|Disk quota exceeded"): _MAKE_ROOM,
    re.compile("Resource temporarily unavailable|Too many open files|Cannot fork"): _RAISE_LIMITS,
    re.compile(r"error while loading shared libraries|version `\S+' not found"): _REINSTALL,
}
_ERROR = re.compile(r"\berror: (.+)")
_COULD_NOT_START = (126, 127)
"""The statuses of a shell and of the dynamic loader."""


def last_words(log: str) -> str:
    """The failed assertion or the fatal error in a log, if there is one."""
    said = parse_log(log)
    return headline(log) if said and said.form != "error" else ""


class Finished(NamedTuple):
    """How a tool's run ended."""

    status: int
    """Negative for a signal."""
    output: bytes
    log: str

    @property
    def text(self) -> str:
        return self.output.decode(errors="replace")

    @property
    def ending(self) -> str:
        """A signal's name, or `exit N`."""
        return signal_name(-self.status) if self.status < 0 else f"exit {self.status}"

    def crash(self, description: str, stack: Sequence[str] = (), said: str = "") -> Fault:
        """`said` is a complaint that only the backend knows, and `description` stands for none."""
        words = last_words(self.log) or said
        return Fault("crash", words or description, None, self.ending, tuple(stack), not words)

    def failure(self, tool: str, stack: Sequence[str] = ()) -> Fault:
        """A refusal if the tool only printed an error and left, and else a crash."""
        error = _ERROR.search(self.log)
        if self.status == 1 and error and not last_words(self.log):
            return Fault("rejected", error[1])
        return self.crash(f"{tool} ended with {self.ending}", stack)


def _host_problem(tool: str | Path, done: Finished) -> str | None:
    for words, remedy in _SAID_OF_THE_HOST.items():
        if line := next(filter(words.search, done.log.splitlines()), None):
            return f"{tool} cannot run here: {line.strip()}; {remedy}"
    if done.status in _COULD_NOT_START:
        return f"{tool} cannot start: {done.log.strip() or done.status}; {_REINSTALL}"
    # Tools on a full disk fail in many ways, and a linker may only die of SIGBUS.
    return scratch_problem()


def run_tool(
    command: Command,
    given: str | bytes = "",
    files: Files = (),
    variables: Mapping[str, str] | None = None,
    compiles: bool = True,
    folder: Path | None = None,
) -> Finished:
    """Run a program with `given` on its standard input. Its time counts as compiling, if it does.

    It runs in `folder`, or else in one that holds only `files`, which it may execute. Raises
    HostError if the machine keeps it from working, so any other failure is the program's own.
    """
    timed = cost.compiling() if compiles else nullcontext()
    try:
        with tempfile.TemporaryDirectory(prefix="difftest-") as scratch, timed:
            for name, content in files:
                Path(scratch, name).write_bytes(_encoded(content))
                Path(scratch, name).chmod(0o700)
            ran = subprocess.run(
                command,
                input=_encoded(given),
                capture_output=True,
                cwd=folder or scratch,
                env={**os.environ, **(variables or {})},
            )
    except OSError as error:
        remedy = _REMEDIES.get(error.errno or 0, _REINSTALL)
        raise HostError(
            scratch_problem() or f"cannot run {command[0]}: {error}; {remedy}"
        ) from None
    done = Finished(ran.returncode, ran.stdout, ran.stderr.decode(errors="replace"))
    if done.status and (problem := _host_problem(command[0], done)):
        raise HostError(problem)
    return done


def _encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content
