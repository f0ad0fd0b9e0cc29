"""Runs MLIR's tools on many modules at once, and says what became of each."""

import os
import re
import signal
import subprocess
import tempfile
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path

from difftest.engine import cost
from difftest.engine.backend import BatchError, Fault
from difftest_backends.mlir.pipeline import Pass, pipeline_flag
from difftest_backends.mlir.tools import Tools

Text = str | Fault
"""A module, or why there is none."""

Command = Sequence[str | Path]
Files = Iterable[tuple[str, str]]

_SPLIT = "// -----"
_STARTED = "Pass Manager with"
"""What --dump-pass-pipeline prints before each module's passes."""
_ERROR = re.compile(r"^(?:(?:within split at )?<stdin>:(\d+))?.*?\berror: (.*)", re.MULTILINE)
_UNKNOWN_OP = re.compile(r"not found for custom op '([\w.]+)'")
_ASSERTION = re.compile(r"Assertion [`'].*|LLVM ERROR: .*|.*\nUNREACHABLE executed")
_FRAME = re.compile(r"^ *#?\d+ .*?0x[0-9a-f]+ (?:.* )??(mlir::[\w:]+)", re.MULTILINE)
_PASS_DRIVER = re.compile(r"OpToOpPassAdaptor|PassManager|MlirOptMain")


def execute(command: Command, text: str, files: Files = ()) -> subprocess.CompletedProcess[str]:
    # Symbolising a stack takes seconds; the names that the libraries export come at once.
    environment = os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"}
    with tempfile.TemporaryDirectory() as folder, cost.compiling():
        for name, content in files:
            Path(folder, name).write_text(content)
        return subprocess.run(
            command, input=text, capture_output=True, errors="replace", cwd=folder, env=environment
        )


def _crash(done: subprocess.CompletedProcess[str]) -> Fault:
    if assertion := _ASSERTION.search(done.stderr):
        return Fault("crash", " ".join(assertion[0].split()))
    frames = [name for name in _FRAME.findall(done.stderr) if not _PASS_DRIVER.search(name)]
    status = done.returncode
    cause = signal.Signals(-status).name if status < 0 else f"exit status {status}"
    return Fault("crash", " in ".join([cause, *list(dict.fromkeys(frames))[:3]]))


def first_error(log: str) -> str:
    error = _ERROR.search(log)
    return error[2] if error else "it failed with no message"


def _errors(log: str, texts: Sequence[str]) -> dict[int, str]:
    """The first error for each module, where its line tells which."""
    starts = list(accumulate((text.count("\n") + 1 for text in texts), initial=0))
    placed = [(int(line), message) for line, message in _ERROR.findall(log) if line]
    return {bisect_right(starts, line) - 1: message for line, message in reversed(placed)}


def _each(command: Command, texts: Sequence[str], files: Files) -> list[Text]:
    if not texts:
        return []
    flags = ["--split-input-file", f"--output-split-marker={_SPLIT}"]
    done = execute([*command, *flags], f"{_SPLIT}\n".join(texts), files)
    outputs = [output.strip() for output in done.stdout.split(_SPLIT)]
    if done.returncode in (0, 1) and len(outputs) == len(texts) and "LLVM ERROR" not in done.stderr:
        errors = _errors(done.stderr, texts) if texts[1:] else {0: first_error(done.stderr)}
        results: list[Text] = []
        for at, output in enumerate(outputs):
            if output:
                results.append(output + "\n")
            elif at in errors:
                results.append(Fault("rejected", errors[at]))
            else:
                results += _each(command, [texts[at]], files)
        return results
    if len(texts) == 1:
        return [_crash(done)]
    # A crash loses all output. The last module to start is the likely cause, so it runs alone.
    at = (done.stderr.count(_STARTED) or len(texts) // 2) - 1
    parts = texts[:at], texts[at : at + 1], texts[at + 1 :]
    results = [result for part in parts for result in _each(command, part, files)]
    if not any(isinstance(result, Fault) and result.kind == "crash" for result in results):
        raise BatchError(_crash(done))
    return results


def _advance(command: Command, texts: Sequence[Text], files: Files = ()) -> list[Text]:
    """What has failed already stays as it is."""
    results = iter(_each(command, [text for text in texts if isinstance(text, str)], files))
    return [next(results) if isinstance(text, str) else text for text in texts]


def files_of(passes: Iterable[Pass]) -> list[tuple[str, str]]:
    return [file for each in passes for file in each.files]


def run_passes(tools: Tools, passes: Sequence[Pass], texts: Sequence[Text]) -> list[Text]:
    """`mlir-opt` verifies each module when it reads it, and after every pass."""
    if not passes:
        return list(texts)
    flags = ["--dump-pass-pipeline", "--mlir-disable-threading", pipeline_flag(passes)]
    return _advance([tools.opt, *flags], texts, files_of(passes))


def to_llvm_ir(tools: Tools, texts: Sequence[Text]) -> list[Text]:
    return [
        Fault("rejected", f"the lowering left '{left[1]}' unconverted")
        if isinstance(module, Fault) and (left := _UNKNOWN_OP.search(module.message))
        else module
        for module in _advance([tools.translate, "--mlir-to-llvmir"], texts)
    ]
