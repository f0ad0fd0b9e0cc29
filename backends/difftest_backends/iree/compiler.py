"""Runs `iree-compile`, and reads what it says."""

import os
import re
import signal
import subprocess
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from difftest.engine import cost
from difftest.engine.backend import Blame, Fault

_ERROR = re.compile(r"^(?:<stdin>:(\d+):\d+: |<unknown>:0: )?error: (.*)", re.MULTILINE)
_LAST_WORDS = re.compile(r"LLVM ERROR: .*|Assertion .*|UNREACHABLE executed|terminate called .*")
_DUMP = re.compile(r"^// -----// IR Dump (?:Before|After) (\w+).*//----- //\n", re.MULTILINE)

_UNSTABLE = (
    # The op that a message quotes, after the sentence.
    (re.compile(r""": (%\S+ = )?"\w+\.[\w.]+"\(.*"""), ""),
    (re.compile(r"#hal\.executable\.target<.*"), "<target>"),
    (re.compile(r"@[\w$.]+|\bf\d+_dispatch\w*"), "@name"),
    (re.compile(r"%[\w#]+"), "%value"),
    (re.compile(r"\S*/\S+\.(?:cpp|cc|c|h|inc|mlir)(?::\d+)*:? ?"), ""),
    (re.compile(r"\b0x[0-9a-f]{6,}\b"), "<address>"),
)


class Failure(NamedTuple):
    fault: Fault
    lines: frozenset[int]
    """Where in the source the errors are."""


def stable(message: str) -> str:
    """Without what differs between two programs that meet the same fault."""
    for pattern, replacement in _UNSTABLE:
        message = pattern.sub(replacement, message)
    return message.strip()


@cache
def _executable() -> str:
    from iree.compiler.tools.binaries import find_tool

    return str(find_tool("iree-compile"))


def invoke(source: str, flags: Sequence[str]) -> tuple[int, bytes, str]:
    """The exit status, the output and the diagnostics."""
    quiet = ["--mlir-disable-threading", "--disable-symbolication"]
    # The worker's junk is for the runtime's buffers, and would only slow the compiler.
    environment = {**os.environ, "MALLOC_PERTURB_": "0"}
    with cost.compiling():
        done = subprocess.run(
            [_executable(), *quiet, *flags, "-"],
            input=source.encode(),
            capture_output=True,
            env=environment,
        )
    return done.returncode, done.stdout, done.stderr.decode(errors="replace")


def compile_module(source: str, flags: Sequence[str]) -> bytes | Failure:
    status, compiled, log = invoke(source, flags)
    if status == 0:
        return compiled
    errors = _ERROR.findall(log)
    lines = frozenset(int(line) for line, _ in errors if line)
    if status > 0 and errors:
        return Failure(Fault("rejected", stable(errors[0][1])), lines)
    ending = f"died of {signal.Signals(-status).name}" if status < 0 else f"exited with {status}"
    words = _LAST_WORDS.search(log)
    message = stable(words[0]) if words else f"iree-compile {ending}"
    return Failure(Fault("crash", message), lines)


def failing_pass(source: str, flags: Sequence[str]) -> Blame | None:
    """The pass that was running at the first error, or at the end, with its input."""
    status, _, log = invoke(source, [*flags, "--mlir-print-ir-before-all"])
    error = _ERROR.search(log) if status > 0 else None
    log = log[: error.start()] if error else log.partition("Please report issues")[0]
    dumps = list(_DUMP.finditer(log))
    if status == 0 or not dumps:
        return None
    name = dumps[-1][1].removesuffix("Pass")
    return Blame(f"iree:{name}", before=log[dumps[-1].end() :].strip() + "\n")
