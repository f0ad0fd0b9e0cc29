"""A build of MLIR: its stages, and what its tools' messages mean."""

import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import ClassVar

from difftest.engine.backend import Fault
from difftest.errors import MissingBackendError
from difftest.kit.batches import Stopped, compile_batch, place_of_line
from difftest.kit.diagnostics import headline
from difftest.kit.stages import Stage, Text
from difftest.kit.toolchains import BinFolder, find_program
from difftest.kit.tools import Files, Finished, last_words
from difftest_backends.mlir import syntax
from difftest_backends.mlir.pipeline import CANONICALIZE, Pass, files_of, pipeline_flag

INSTALL = "apt-get install mlir-22-tools libmlir-22 llvm-22"
OLDEST = 19
_NAMES = ("mlir-opt", *(f"mlir-opt-{major}" for major in range(30, OLDEST - 1, -1)))
_RUNTIME = "libmlir_c_runner_utils.*"
_QUICK_STACKS = {"LLVM_DISABLE_SYMBOLIZATION": "1"}
"""Symbolising a stack takes seconds; the names that the libraries export come at once."""

SPLIT = "// -----"
ANNOUNCE, STARTED = Pass("print-op-stats", "print-op-stats"), "Operations encountered:"
"""A pass that changes nothing, and what it prints. It shows how many modules a run has begun."""
_STATISTICS = re.compile(rf"{STARTED}\n-+\n(?:.* , \d+\n)*")
_ERROR = re.compile(r"^(?:(?:within split at )?<stdin>:(\d+))?.*?\berror: (.*)", re.MULTILINE)
_UNKNOWN_OP = re.compile(r"not found for custom op '([\w.]+)'")
_PLUGIN_IGNORED = re.compile(r"Failed to load .* from '(.*)'\. Request ignored")
_FRAME = re.compile(r"^ *#?\d+ .*?0x[0-9a-f]+ (?:.* )??(mlir::[\w:]+)", re.MULTILINE)
_PASS_DRIVER = re.compile(r"OpToOpPassAdaptor|PassManager|MlirOptMain")
_PATTERN = re.compile(r"apply-pattern pattern: ((?:\(anonymous namespace\))?[\w:]+) \(")

_Tool = Callable[[Sequence[str], str], Finished]
"""From further flags and the input."""


@dataclass(frozen=True)
class MlirToolchain(BinFolder):
    programs: ClassVar[tuple[str, ...]] = ("mlir-opt", "mlir-translate")

    lowers: ClassVar[bool] = True

    plugin_flags: tuple[str, ...] = ()
    lacks: frozenset[str] = frozenset()
    """The names in `syntax.CHANGES` of what this build cannot read."""

    @property
    def opt(self) -> Path:
        return self.program("mlir-opt")

    @property
    def runner(self) -> str:
        """The name of the program that runs lowered code, for reproducers."""
        return "mlir-cpu-runner" if self.program("mlir-cpu-runner").exists() else "mlir-runner"

    @property
    def runtime(self) -> Path:
        """The library that lowered code calls to copy a strided memref."""
        folders = map(Path, self.libraries("mlir-opt"))
        found = (file for folder in folders for file in sorted(folder.glob(_RUNTIME)))
        return next(found, self.folder.parent / "lib" / _RUNTIME)

    @property
    def is_older(self) -> bool:
        """Whether it may lack some of the syntax that difftest prints."""
        major = self.build.major
        on_the_way = major == syntax.PRINTED_FOR and self.build.version.endswith("git")
        return 0 < major < syntax.PRINTED_FOR or on_the_way

    def respell(self, text: str) -> str:
        """From the syntax that difftest prints to this build's."""
        return syntax.respell(text, self.lacks)

    def _opt(self, flags: Sequence[str], text: str, files: Files = ()) -> Finished:
        return self.run("mlir-opt", [*self.plugin_flags, *flags], text, files, _QUICK_STACKS)

    def _translate(self, flags: Sequence[str], text: str) -> Finished:
        return self.run("mlir-translate", ["--mlir-to-llvmir", *flags], text, (), _QUICK_STACKS)

    def run_passes(self, passes: Sequence[Pass], flags: Sequence[str], text: str) -> Finished:
        usual = ["--mlir-disable-threading", pipeline_flag([ANNOUNCE, *passes])]
        return self._opt([*usual, *flags], text, files_of(passes))

    def stage(self, *passes: Pass) -> Stage:
        """One run of `mlir-opt`, which verifies each module as it reads it and after each pass.

        A user's tool is a stage by itself.
        """
        if passes and passes[0].tool:
            return passes[0].tool.stage()
        name = ", ".join(each.name for each in passes)
        return Stage(name, partial(_together, partial(self.run_passes, passes)))

    def stages(self, passes: Sequence[Pass]) -> list[Stage]:
        """As few as can run these."""
        return [self.stage(*run) for run in _runs(passes)]

    def shell(self, passes: Sequence[Pass], opt: str) -> list[str]:
        """The same as commands from standard input to standard output. `opt` is shell text."""
        return [
            shlex.join(["sh", "-c", run[0].tool.shell()])
            if run and run[0].tool
            else f"{opt} {shlex.join([*self.plugin_flags, pipeline_flag(run)])}"
            for run in _runs(passes) or [[]]
        ]

    def translation(self) -> Stage:
        """From the LLVM dialect to LLVM IR."""
        return Stage("mlir-translate", partial(_translate, self._translate))

    def complaint(self, text: str, passes: Sequence[Pass] = ()) -> str:
        """Why `mlir-opt` cannot read a module, or run these passes on it, if it cannot."""
        done = self._opt([pipeline_flag(passes)], text, files_of(passes))
        return first_error(done.log) if done.status else ""

    def missing(self, passes: Sequence[Pass]) -> str:
        """The plugin, pass or option that the build lacks, in its own words, if there is one."""
        done = self.run_passes([each for each in passes if not each.tool], [], "")
        if unloaded := _PLUGIN_IGNORED.search(done.log):
            return f"it cannot load the plugin {unloaded[1]}, which may be for another build"
        # A crash is the build's own fault, unless it comes from a plugin made for another.
        if STARTED in done.log or not (done.status == 1 or (done.status and self.plugin_flags)):
            return ""
        return last_words(done.log) or first_error(done.log).rpartition("error: ")[2]

    def patterns_tried(self, text: str) -> list[str]:
        """Those of canonicalize, by the names that `disable-patterns` takes."""
        actions = self._opt(["--log-actions-to=-", pipeline_flag([CANONICALIZE])], text).text
        return list(dict.fromkeys(_PATTERN.findall(actions)))

    def unconverted_op(self, text: str) -> str | None:
        """The first op in a lowered module that the translation does not know."""
        unknown = _UNKNOWN_OP.search(self._translate([], text).log)
        return unknown[1] if unknown else None


class IreeOpt(MlirToolchain):
    """IREE's build of MLIR, which is newer than any release, and has no lowering to LLVM."""

    programs = ("iree-opt",)
    lowers = False

    def program(self, name: str) -> Path:
        return self.folder / self.programs[0]

    def versions(self) -> Mapping[str, str]:
        return {**super().versions(), "lowering": "none"}

    def translation(self) -> Stage:
        return Stage("no translation", list)


def _runs(passes: Sequence[Pass]) -> list[list[Pass]]:
    """Each tool alone, and the passes between them together."""
    runs: list[list[Pass]] = []
    for each in passes:
        if runs and not (each.tool or runs[-1][0].tool):
            runs[-1].append(each)
        else:
            runs.append([each])
    return runs


@cache
def _unreadable(tools: MlirToolchain) -> frozenset[str]:
    """A version's number would not do, since the syntax changes between two releases."""
    samples = f"{SPLIT}\n".join(map(syntax.sample, syntax.CHANGES))
    done = tools.run("mlir-opt", ["--split-input-file"], samples, (), _QUICK_STACKS)
    return frozenset(name for name in syntax.CHANGES if f'@"has {name}"' not in done.text)


def find_tools(folder: str | None) -> MlirToolchain:
    """The tools in `folder`, or else those that lie beside the `mlir-opt` on PATH."""
    found = find_program(_NAMES, folder)
    if found is None and folder and find_program(IreeOpt.programs, folder):
        newest = IreeOpt(Path(folder).absolute())
        return replace(newest, lacks=_unreadable(newest))
    if found is None:
        raise MissingBackendError(
            f"there is no mlir-opt in {folder or 'PATH'}; install it with `{INSTALL}`, "
            "or name the bin folder of your own build with mlir:bin=DIR"
        )
    # In a folder such as /usr/bin, a link leads to the build's own folder, which has every tool.
    is_whole = folder and found.with_name("mlir-translate").exists()
    opt = found if is_whole else found.resolve()
    tools = MlirToolchain(opt.parent, opt.name.partition("mlir-opt")[2])
    for needed in (*map(tools.program, tools.programs), tools.runtime):
        if not needed.exists():
            raise MissingBackendError(
                f"{opt} needs {needed}; install it with `{INSTALL}`, "
                "or build the targets mlir-translate and mlir_c_runner_utils"
            )
    if 0 < tools.build.major < OLDEST:
        raise MissingBackendError(
            f"{opt} is of MLIR {tools.build.version}, and difftest needs {OLDEST} or newer"
        )
    return replace(tools, lacks=_unreadable(tools))


def first_error(log: str) -> str:
    error = _ERROR.search(log)
    # LLVM's verifier does not call its complaint an error.
    return error[2] if error else headline(_STATISTICS.sub("", log)) or "it failed with no message"


def _errors(log: str, texts: Sequence[str]) -> dict[int, str]:
    """The first error for each module, where its line tells which."""
    if len(texts) == 1:
        return {0: first_error(log)}
    # A module's errors may be placed at the marker before it.
    marked = [f"{SPLIT}\n{text}" for text in texts]
    placed = [(int(line) + 1, message) for line, message in _ERROR.findall(log) if line]
    return {place_of_line(marked, line): message for line, message in reversed(placed)}


def crash_of(done: Finished) -> Fault:
    frames = (name for name in _FRAME.findall(done.log) if not _PASS_DRIVER.search(name))
    stack = list(dict.fromkeys(frames))
    return done.crash(" in ".join([done.ending, *stack[:3]]), stack)


def _together(tool: _Tool, texts: Sequence[str]) -> list[Text] | Stopped:
    """A tool goes on after a module that it refuses, but a crash loses all its output."""
    flags = ["--split-input-file", f"--output-split-marker={SPLIT}"]
    # A user's tool may write the marker itself, or leave its last line open.
    texts = [text.replace(SPLIT, "//").rstrip() + "\n" for text in texts]
    done = tool(flags, f"{SPLIT}\n".join(texts))
    outputs = [output.strip() for output in done.text.split(SPLIT)]
    if done.status not in (0, 1) or len(outputs) != len(texts) or "LLVM ERROR" in done.log:
        last_started = range(len(texts))[: done.log.count(STARTED)][-1:]
        return Stopped(crash_of(done), last_started)
    errors = _errors(done.log, texts)
    results: list[Text] = []
    for at, output in enumerate(outputs):
        if output or at in errors:
            results.append(f"{output}\n" if output else Fault("rejected", errors[at]))
        else:
            results += compile_batch([texts[at]], partial(_together, tool))
    return results


def _translate(tool: _Tool, texts: Sequence[str]) -> list[Text] | Stopped:
    """The parser's own words for an op that is left over would mislead."""
    modules = _together(tool, texts)
    if isinstance(modules, Stopped):
        return modules
    return [
        Fault("rejected", f"the lowering left '{left[1]}' unconverted", words=left[1])
        if isinstance(module, Fault) and (left := _UNKNOWN_OP.search(module.message))
        else module
        for module in modules
    ]
