"""Runs passes on a batch in one process, and keeps each program's IR after each of them.

That shows where a program stopped, what changed it, and whether a pass's preconditions held. The
IR comes on standard error, so a crash loses only its own program.
"""

import os
import re
import signal
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from difftest.engine.backend import Fault
from difftest_backends.mlir.pipeline import Pass, parse_passes
from difftest_backends.mlir.toolchain import SPLIT, STARTED, MlirToolchain, crash_of, first_error

_PRINT = parse_passes("snapshot-op-locations{filename=/dev/stderr},strip-debuginfo")
"""`print-ir` makes a system call for each word. The locations must go, or else an error would
make `mlir-opt` read that file."""
_DUMP = re.compile(r"^(?:#.*\n)*module .*\n(?:.*\n)*?\}\n", re.MULTILINE)
_VERIFIER_SAID = re.compile(r"error: '[\w.]+' op ")
_INVALID = re.compile(
    r"' op |does not dominate|terminator|null operand|return operand|defined outside|successor"
)
"""How the verifier words its errors. Some passes word their own likewise."""
_is_own_error: dict[object, bool] = {}
"""Asking takes a process, and a reduction meets one error many times."""


class Trace(NamedTuple):
    texts: list[str]
    """Before each pass and after the last, as far as the passes got."""
    stop: Fault | None = None


def _one_run(tools: MlirToolchain, passes: Sequence[Pass], texts: Sequence[str]) -> list[Trace]:
    flags = ["--split-input-file", "-o", os.devnull]
    traced = [*_PRINT, *(each for tested in passes for each in (tested, *_PRINT))]
    done = tools.run_passes(traced, flags, f"\n{SPLIT}\n".join(texts))
    if done.ending == "SIGBUS":
        # A wild pointer gives either signal, as the addresses fall.
        done = done._replace(status=-signal.SIGSEGV)
    crashed = done.status not in (0, 1) or "LLVM ERROR" in done.log
    logs = done.log.split(STARTED)[1:]
    if not logs and len(texts) == 1:
        return [Trace([*texts], crash_of(done) if crashed else _unread(first_error(done.log)))]
    if not logs or (len(logs) < len(texts) and (tools.lacks or not crashed)):
        # A module that cannot be read leaves no log, so the others' would be misplaced.
        read = tools.stage().run(texts)
        if unread := {at: each for at, each in enumerate(read) if isinstance(each, Fault)}:
            others = [text for at, text in enumerate(texts) if at not in unread]
            rest = iter(trace_all(tools, passes, others))
            return [
                Trace([text], _unread(unread[at].message)) if at in unread else next(rest)
                for at, text in enumerate(texts)
            ]
        if not logs:
            return [Trace([text], _unread(first_error(done.log))) for text in texts]
    if done.ending == "SIGABRT" and logs[1:]:
        # An earlier program may have spoilt the heap, so this one starts the next process.
        logs, crashed = logs[:-1], False
    traces = []
    for at, log in enumerate(logs):
        dumps, stop = _DUMP.findall(log), None
        # Invalid IR may crash the verifier too, in some runs, once it has said what is wrong.
        is_invalid = len(dumps) <= len(passes) and _VERIFIER_SAID.search(log)
        if crashed and at == len(logs) - 1 and not is_invalid:
            # Broken IR may last until it is freed, after the last pass.
            dumps, stop = dumps[: len(passes)], crash_of(done._replace(log=_DUMP.sub("", log)))
        elif len(dumps) <= len(passes):
            stop = Fault("rejected", first_error(_DUMP.sub("", log)))
        traces.append(Trace(dumps or [texts[at]], stop))
    return traces + trace_all(tools, passes, texts[len(logs) :])


def _unread(error: str) -> Fault:
    return Fault("unsupported", f"this build cannot read the program or the passes: {error}")


def trace_all(tools: MlirToolchain, passes: Sequence[Pass], texts: Sequence[str]) -> list[Trace]:
    traces = [Trace([text]) for text in texts]
    for tool, run in groupby(passes, lambda each: each.tool) if passes else [(None, iter(()))]:
        alive = [at for at, trace in enumerate(traces) if trace.stop is None]
        given, run_of = [traces[at].texts[-1] for at in alive], list(run)
        if tool:
            further = [_through_tool(run_of, text) for text in given]
        else:
            further = _one_run(tools, run_of, given) if given else []
        for at, (more, stop) in zip(alive, further, strict=True):
            traces[at] = Trace(traces[at].texts[:-1] + more, stop)
    return traces


def _through_tool(runs: Sequence[Pass], text: str) -> Trace:
    texts = [text]
    for each in runs:
        assert each.tool
        if isinstance(after := each.tool.apply(texts[-1]), Fault):
            return Trace(texts, after)
        texts.append(after.replace(SPLIT, "//"))
    return Trace(texts)


def declined(tools: MlirToolchain, passes: Sequence[Pass], text: str, stop: Fault) -> bool:
    """Whether a pass gave this error itself, so that it stays with the verifier switched off."""
    if stop.kind != "rejected":
        return stop.kind == "unsupported"
    if any(each.tool for each in passes) or not _INVALID.search(stop.message):
        return True
    key = tools, tuple(passes), re.sub(r"\d+", "", stop.message)
    if key not in _is_own_error:
        unverified = tools.run_passes(passes, ["--verify-each=false"], text)
        _is_own_error[key] = stop.message in unverified.log
    return _is_own_error[key]
