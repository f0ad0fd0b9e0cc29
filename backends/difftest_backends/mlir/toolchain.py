"""A build of MLIR: its stages, and what its tools' messages mean."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from difftest.engine.backend import Fault
from difftest.errors import MissingBackendError
from difftest.kit.batches import Stopped, compile_batch, place_of_line
from difftest.kit.stages import Stage, Text
from difftest.kit.toolchains import BinFolder, find_program
from difftest.kit.tools import Command, Files, Finished, run_tool
from difftest_backends.mlir.pipeline import CANONICALIZE, Pass, files_of, pipeline_flag

INSTALL = "apt-get install mlir-22-tools libmlir-22 llvm-22"
_NAMES = ("mlir-opt", *(f"mlir-opt-{major}" for major in range(30, 21, -1)))
_RUNTIME = "libmlir_c_runner_utils.*"
_QUICK_STACKS = {"LLVM_DISABLE_SYMBOLIZATION": "1"}
"""Symbolising a stack takes seconds; the names that the libraries export come at once."""

_SPLIT = "// -----"
_STARTED = "Pass Manager with"
"""What --dump-pass-pipeline prints before each module's passes."""
_ERROR = re.compile(r"^(?:(?:within split at )?<stdin>:(\d+))?.*?\berror: (.*)", re.MULTILINE)
_UNKNOWN_OP = re.compile(r"not found for custom op '([\w.]+)'")
_FRAME = re.compile(r"^ *#?\d+ .*?0x[0-9a-f]+ (?:.* )??(mlir::[\w:]+)", re.MULTILINE)
_PASS_DRIVER = re.compile(r"OpToOpPassAdaptor|PassManager|MlirOptMain")
_PATTERN = re.compile(r"apply-pattern pattern: ((?:\(anonymous namespace\))?[\w:]+) \(")


class MlirToolchain(BinFolder):
    programs = ("mlir-opt", "mlir-translate")

    @property
    def opt(self) -> Path:
        return self.program("mlir-opt")

    @property
    def runtime(self) -> Path:
        """The library that lowered code calls to copy a strided memref."""
        libraries = self.folder.parent / "lib"
        return min(libraries.glob(_RUNTIME), default=libraries / _RUNTIME)

    @property
    def _translator(self) -> Command:
        return [self.program("mlir-translate"), "--mlir-to-llvmir"]

    def stage(self, *passes: Pass) -> Stage:
        """One run of `mlir-opt`, which verifies each module as it reads it and after each pass."""
        flags = ["--dump-pass-pipeline", "--mlir-disable-threading", pipeline_flag(passes)]
        name = ", ".join(each.name for each in passes)
        return Stage(name, partial(_together, [self.opt, *flags], files_of(passes)))

    def translation(self) -> Stage:
        """From the LLVM dialect to LLVM IR."""
        return Stage("mlir-translate", partial(_translate, self._translator))

    def complaint(self, text: str, passes: Sequence[Pass] = ()) -> str:
        """Why `mlir-opt` cannot read a module, or run these passes on it, if it cannot."""
        done = run_tool([self.opt, pipeline_flag(passes)], text, files_of(passes), _QUICK_STACKS)
        return _first_error(done.log) if done.status else ""

    def patterns_tried(self, text: str) -> list[str]:
        """Those of canonicalize, by the names that `disable-patterns` takes."""
        command: Command = [self.opt, "--log-actions-to=-", pipeline_flag([CANONICALIZE])]
        actions = run_tool(command, text, (), _QUICK_STACKS).text
        return list(dict.fromkeys(_PATTERN.findall(actions)))

    def unconverted_op(self, text: str) -> str | None:
        """The first op in a lowered module that the translation does not know."""
        unknown = _UNKNOWN_OP.search(run_tool(self._translator, text, (), _QUICK_STACKS).log)
        return unknown[1] if unknown else None


def find_tools(folder: str | None) -> MlirToolchain:
    """The tools in `folder`, or else those that lie beside the `mlir-opt` on PATH."""
    found = find_program(_NAMES, folder)
    if found is None:
        raise MissingBackendError(
            f"there is no mlir-opt in {folder or 'PATH'}; install it with `{INSTALL}`, "
            "or name the bin folder of your own build with mlir:bin=DIR"
        )
    opt = found.resolve()
    tools = MlirToolchain(opt.parent, opt.name.partition("mlir-opt")[2])
    for needed in (*map(tools.program, tools.programs), tools.runtime):
        if not needed.exists():
            raise MissingBackendError(
                f"{opt} needs {needed}; install it with `{INSTALL}`, "
                "or build the targets mlir-translate and mlir_c_runner_utils"
            )
    return tools


def _first_error(log: str) -> str:
    error = _ERROR.search(log)
    return error[2] if error else "it failed with no message"


def _errors(log: str, texts: Sequence[str]) -> dict[int, str]:
    """The first error for each module, where its line tells which."""
    if len(texts) == 1:
        return {0: _first_error(log)}
    # A module's errors may be placed at the marker before it.
    marked = [f"{_SPLIT}\n{text}" for text in texts]
    placed = [(int(line) + 1, message) for line, message in _ERROR.findall(log) if line]
    return {place_of_line(marked, line): message for line, message in reversed(placed)}


def _crash(done: Finished) -> Fault:
    frames = (name for name in _FRAME.findall(done.log) if not _PASS_DRIVER.search(name))
    stack = list(dict.fromkeys(frames))
    return done.crash(" in ".join([done.ending, *stack[:3]]), stack)


def _together(command: Command, files: Files, texts: Sequence[str]) -> list[Text] | Stopped:
    """A tool goes on after a module that it refuses, but a crash loses all its output."""
    flags = ["--split-input-file", f"--output-split-marker={_SPLIT}"]
    done = run_tool([*command, *flags], f"{_SPLIT}\n".join(texts), files, _QUICK_STACKS)
    outputs = [output.strip() for output in done.text.split(_SPLIT)]
    if done.status not in (0, 1) or len(outputs) != len(texts) or "LLVM ERROR" in done.log:
        last_started = range(len(texts))[: done.log.count(_STARTED)][-1:]
        return Stopped(_crash(done), last_started)
    errors = _errors(done.log, texts)
    results: list[Text] = []
    for at, output in enumerate(outputs):
        if output or at in errors:
            results.append(f"{output}\n" if output else Fault("rejected", errors[at]))
        else:
            results += compile_batch([texts[at]], partial(_together, command, files))
    return results


def _translate(command: Command, texts: Sequence[str]) -> list[Text] | Stopped:
    """The parser's own words for an op that is left over would mislead."""
    modules = _together(command, (), texts)
    if isinstance(modules, Stopped):
        return modules
    return [
        Fault("rejected", f"the lowering left '{left[1]}' unconverted")
        if isinstance(module, Fault) and (left := _UNKNOWN_OP.search(module.message))
        else module
        for module in modules
    ]
