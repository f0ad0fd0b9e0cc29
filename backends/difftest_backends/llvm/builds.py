"""LLVM as a folder of programs: `opt` and `llc`, or only `clang`."""

import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import ClassVar

from difftest.engine.backend import BatchError
from difftest.errors import MissingBackendError, MissingPassError
from difftest.kit.diagnostics import headline
from difftest.kit.toolchains import BinFolder, find_program
from difftest.kit.tools import Finished
from difftest_backends.llvm import dumps, stack
from difftest_backends.llvm.dialect import OLDEST, passes_for_version
from difftest_backends.llvm.toolchain import InvalidIRError, Machine, invalid_ir

_NEWEST = 40
_SUFFIXES = ("", *(f"-{major}" for major in range(_NEWEST, OLDEST - 1, -1)))
_UNREADABLE = re.compile(
    r"^(?:\S+: )*<stdin>:\d+:\d+: (?:error: )?(.*)"
    r"|\A(?:error: invalid LLVM IR input: )?(.*)(?s:.*)input module (?:is broken|cannot be verif)"
    r"|invalid LLVM IR input: (.*)",
    re.MULTILINE,
)
_BROKEN = re.compile(r"Broken (?:module|function) found")
_WARNING = re.compile(r"^'.*' is not a recognized (?:processor|feature) .*\n", re.MULTILINE)
_UNKNOWN_CPU = re.compile(r"'([^']*)' is not a recognized (?:processor|feature)|target CPU '(.*)'")
_NO_TARGET = re.compile(r".*(?:unable to (?:get|create) target|unknown target triple).*")
_NO_PLUGIN = re.compile(
    r".*(?:Could not load library|to load (?:passes|plugin)|Plugin entry point|version on plugin).*"
)
_NO_FLAG = re.compile(r"Unknown command line argument '.*?'|for the --?\S+ option: .*")
_LAYOUT = re.compile(r'target datalayout = "(.*)"')


@dataclass(frozen=True)
class LlvmFolder(BinFolder):
    """Its commands read standard input and write standard output. Each starts with a name."""

    runs_any_pass: ClassVar[bool]
    """Otherwise it takes only a level's own pipeline, such as `default<O2>`."""

    plugins: tuple[Path, ...] = ()

    @abstractmethod
    def opt_command(self, machine: Machine, passes: str) -> list[str]:
        """With no passes, it only reads and verifies the IR."""

    @abstractmethod
    def llc_command(self, machine: Machine) -> list[str]: ...

    @abstractmethod
    def _passed_on(self, flags: Sequence[str]) -> list[str]:
        """Flags of `opt`, as the optimiser's command takes them."""

    @abstractmethod
    def _layout_command(self, machine: Machine) -> list[str]:
        """Prints a module with the target's data layout."""

    @property
    def major(self) -> int:
        return self.build.major or _NEWEST

    def versions(self) -> Mapping[str, str]:
        return {"llvm": self.build.version, **self.build.facts()}

    def _call(self, command: Sequence[str], text: str, symbols: bool = False) -> Finished:
        """Symbols for a stack can take seconds. Those that a library exports come at once."""
        quick = {} if symbols else {"LLVM_DISABLE_SYMBOLIZATION": "1"}
        done = self.run(command[0], command[1:], text, variables={"MALLOC_PERTURB_": "0", **quick})
        log = _WARNING.sub("", done.log).replace("fatal error: error in backend:", "LLVM ERROR:")
        return done._replace(log=log)

    def _output(self, command: Sequence[str], text: str, symbols: bool = False) -> bytes:
        """Raises InvalidIRError for `text`, and BatchError if the program fails on it."""
        done = self._call(command, text, symbols)
        # A script with a pipe in it hides the status.
        if done.output and not done.status:
            return done.output
        if unreadable := _UNREADABLE.search(done.log):
            raise InvalidIRError(next(filter(None, unreadable.groups()), ""))
        if _BROKEN.search(done.log):
            complaint = done.log.strip().partition("\n")[0]
            raise invalid_ir("the optimiser", complaint)
        frames = stack.functions_in_dump(done.log)
        said, _, _ = done.log.partition("PLEASE ")
        words = " in ".join([f"{command[0]} ended with {done.ending}", *frames[:2]])
        error = headline(said) if "error" in said else ""
        raise BatchError(done._replace(log=said).crash(words, frames, error))

    def optimise(self, text: str, machine: Machine, passes: str, symbols: bool = False) -> str:
        printed = self._output(self.opt_command(machine, passes), text, symbols)
        return dumps.cleaned(printed.decode(errors="replace"))

    def generate(self, text: str, machine: Machine, symbols: bool = False) -> bytes:
        return self._output(self.llc_command(machine), text, symbols)

    def verify(self, text: str, machine: Machine) -> None:
        self._output(self.opt_command(machine, ""), text)

    def changes(self, text: str, machine: Machine, passes: str) -> list[dumps.Change]:
        """Dumps show every pass. `-opt-bisect-limit` misses those that are marked as required."""
        command = self.opt_command(machine, passes)
        printed = self._call([*command, *self._passed_on(["-print-pipeline-passes"])], "").text
        done = self._call([*command, *self._passed_on([*dumps.FLAGS, "-verify-each"])], text)
        output = dumps.cleaned(done.text) if done.output and not done.status else None
        return dumps.changes(done.log, output, dumps.pass_names(passes, printed))

    def data_layout(self, machine: Machine) -> str:
        layout = _LAYOUT.search(_on_empty_module(self, *self._layout_command(machine)).text)
        return layout[1] if layout else ""

    def unknown_names(self, machine: Machine) -> list[str]:
        """The CPU and the features that it does not know. Raises MissingPassError for a target."""
        log = _on_empty_module(self, *self.llc_command(machine._replace(level=0, flags=()))).log
        if lacking := _NO_TARGET.search(log):
            raise self.lacks(f"the target {machine.triple}", lacking[0])
        return list(dict.fromkeys(map("".join, _UNKNOWN_CPU.findall(log))))

    def require_passes(self, machine: Machine, passes: str) -> None:
        """A build that dies even on an empty module lacks nothing. That is a finding."""
        done = _on_empty_module(self, *self.opt_command(machine._replace(flags=()), passes))
        if refusal := _NO_PLUGIN.search(done.log):
            raise self.lacks("a plugin", refusal[0])
        if done.status in (0, 1) and not done.output and "Stack dump" not in done.log:
            raise self.lacks(f"the passes {passes}", headline(_WARNING.sub("", done.log)))

    def require_flags(self, machine: Machine) -> None:
        for command in (self.opt_command(machine, "default<O1>"), self.llc_command(machine)):
            if refusal := _NO_FLAG.search(_on_empty_module(self, *command).log):
                raise self.lacks("a flag", refusal[0])

    def lacks(self, what: str, words: str) -> MissingPassError:
        build = f"LLVM {self.build.version} in {self.folder}"
        return MissingPassError(f"{build} cannot take {what}: {words.strip()}")


@cache
def _on_empty_module(tools: LlvmFolder, name: str, *arguments: str) -> Finished:
    return tools.run(name, arguments, variables={"LLVM_DISABLE_SYMBOLIZATION": "1"})


class OptAndLlc(LlvmFolder):
    programs = ("opt", "llc")
    runs_any_pass = True

    def _target(self, machine: Machine) -> list[str]:
        flags = {"mtriple": machine.triple, "mcpu": machine.cpu, "mattr": machine.features}
        return [f"-{name}={value}" for name, value in flags.items() if value]

    def opt_command(self, machine: Machine, passes: str) -> list[str]:
        flags = [*self._target(machine), *(f"-load-pass-plugin={each}" for each in self.plugins)]
        if self.major < 18:
            flags.append(f"-data-layout={self.data_layout(machine)}")
        passes = passes_for_version(passes, self.major)
        return ["opt", *flags, *machine.flags_of("opt"), f"-passes={passes or 'verify'}", "-S"]

    def llc_command(self, machine: Machine) -> list[str]:
        output = [
            "-relocation-model=pic",
            f"-filetype={'obj' if machine.has_object_format else 'asm'}",
        ]
        flags = [*self._target(machine), *machine.flags_of("llc")]
        return ["llc", f"-O{machine.level}", *flags, *output]

    def _passed_on(self, flags: Sequence[str]) -> list[str]:
        return list(flags)

    def _layout_command(self, machine: Machine) -> list[str]:
        return ["llc", f"-mtriple={machine.triple}", "-stop-after=pre-isel-intrinsic-lowering"]


class Clang(LlvmFolder):
    """Through `-cc1`, which takes LLVM's own names for every target's CPUs and features."""

    programs = ("clang",)
    runs_any_pass = False

    def versions(self) -> Mapping[str, str]:
        return {**super().versions(), "clang": self.build.version}

    def _command(self, machine: Machine, *flags: str) -> list[str]:
        cpu = ["-target-cpu", machine.cpu] if machine.cpu else []
        features = filter(None, machine.features.split(","))
        target = [*cpu, *(word for each in features for word in ("-target-feature", each))]
        start = ["clang", "-cc1", "-w", "-triple", machine.triple, *target]
        return [*start, *flags, "-x", "ir", "-", "-o", "-"]

    def opt_command(self, machine: Machine, passes: str) -> list[str]:
        if not passes:
            return self._command(machine, "-disable-llvm-passes", "-emit-llvm")
        if not (level := re.fullmatch(r"default<O([0-3])>", passes)):
            raise self.lacks(f"the passes {passes}", "clang runs no pass list; build opt and llc")
        vectorise = ["-vectorize-loops", "-vectorize-slp"] if int(level[1]) > 1 else []
        plugins = [f"-fpass-plugin={each}" for each in self.plugins]
        flags = [f"-O{level[1]}", "-funroll-loops", *vectorise, *plugins]
        flags += self._passed_on(machine.flags_of("opt"))
        return self._command(machine, *flags, "-emit-llvm")

    def llc_command(self, machine: Machine) -> list[str]:
        output = ["-mrelocation-model", "pic", "-emit-obj" if machine.has_object_format else "-S"]
        flags = [*self._passed_on(machine.flags_of("llc")), *output]
        return self._command(machine, f"-O{machine.level}", "-disable-llvm-passes", *flags)

    def _passed_on(self, flags: Sequence[str]) -> list[str]:
        own = {"-verify-each": ["-llvm-verify-each"]}
        return [word for flag in flags for word in own.get(flag, ["-mllvm", flag])]

    def _layout_command(self, machine: Machine) -> list[str]:
        return self.opt_command(machine, "")


def _usable(tools: LlvmFolder) -> LlvmFolder:
    if tools.major < OLDEST:
        found = f"LLVM {tools.build.version} in {tools.folder}"
        raise MissingBackendError(f"{found} is too old; the backend llvm needs {OLDEST} or later")
    return tools


def _whole(tools: LlvmFolder) -> bool:
    return all(find_program([each + tools.suffix], str(tools.folder)) for each in tools.programs)


def in_folder(folder: Path, plugins: tuple[Path, ...] = ()) -> LlvmFolder:
    """Raises MissingBackendError."""
    for kind in (OptAndLlc, Clang):
        if tools := next(filter(_whole, (kind(folder, end, plugins) for end in _SUFFIXES)), None):
            return _usable(tools)
    cause = "has neither opt and llc, nor clang" if folder.is_dir() else "is not a folder"
    hint = f"; did you mean {folder / 'bin'}?" if (folder / "bin").is_dir() else ""
    raise MissingBackendError(f"the backend llvm cannot use bin={folder}: it {cause}{hint}")


def on_path(plugins: tuple[Path, ...] = ()) -> LlvmFolder:
    """`opt`, or else the newest `opt-N`, with the `llc` beside it. Raises MissingBackendError."""
    for suffix in _SUFFIXES:
        opt = find_program([f"opt{suffix}"])
        tools = opt and OptAndLlc(opt.parent, suffix, plugins)
        if tools and _whole(tools) and tools.major >= OLDEST:
            return tools
    raise MissingBackendError(
        f"pass lists and plugins need opt and llc from LLVM {OLDEST} or later, and PATH has none; "
        "name your build's bin folder with llvm:bin=DIR, or `apt-get install llvm-22`"
    )
