"""The commands that take a function through LLVM, and their variants."""

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from difftest.kit.pass_lists import PassList, UserTool
from difftest_backends.llvm import freestanding, spec
from difftest_backends.llvm.builds import Clang, LlvmFolder
from difftest_backends.llvm.export import simplify
from difftest_backends.llvm.export.function import Function
from difftest_backends.llvm.flags import command_line
from difftest_backends.llvm.targets import Emulator, Setup
from difftest_backends.llvm.toolchain import Llvmlite

SOURCE = "fault.ll"
CPU_LIMIT = 2
"""Seconds after which a step is reported as hung. A reduced case takes milliseconds."""
_WALL_LIMIT = 120
"""So long that a busy machine does not end a step first, which would lose the stack of a hang."""
_OTHER_SELECTORS = {"aarch64": "-global-isel=0"}
"""At -O0, where these targets do not use SelectionDAG."""
_CHECKERS = ("verify-machineinstrs",)
"""Without one of these the code is the same and only goes unchecked, which is no control."""


class Build(NamedTuple):
    place: str
    """For LLVM_BIN."""
    version: str
    assertions: bool
    through: str = ""
    """What stands in for `opt` and `llc`, if anything does."""

    @staticmethod
    def of(tools: LlvmFolder | Llvmlite) -> "Build":
        versions = tools.versions()
        asserts = versions.get("assertions") != "off"
        if not isinstance(tools, LlvmFolder):
            return Build("llvmlite", versions["llvm"], asserts, f"llvmlite {versions['llvmlite']}")
        commit = f" ({versions['commit']})" if "commit" in versions else ""
        through = "`clang -cc1`" if isinstance(tools, Clang) else ""
        return Build(str(tools.folder), f"{versions['llvm']}{commit}", asserts, through)

    @property
    def variables(self) -> dict[str, str]:
        limits = {"CPU_LIMIT": str(CPU_LIMIT), "TIME_LIMIT": str(_WALL_LIMIT)}
        return {"LLVM_BIN": self.place, "OPT": "", "LLC": "", **limits}

    def __str__(self) -> str:
        kind = "assertions on" if self.assertions else "release"
        return f"LLVM {self.version} ({kind}{f', through {self.through}' * bool(self.through)})"


def _without_one(listed: str) -> Iterator[tuple[str, str]]:
    every = listed.split(",") if listed else []
    yield from ((each, ",".join(x for x in every if x != each)) for each in every)


def _without_a_pass(steps: PassList) -> Iterator[PassList]:
    """A step with nested passes is kept whole."""
    for at, step in enumerate(steps):
        if isinstance(step, str) and "," in step and "(" not in step:
            for _, fewer in _without_one(step):
                yield (*steps[:at], fewer, *steps[at + 1 :])


class Recipe(NamedTuple):
    function: Function
    steps: PassList
    """What runs before the code generator."""
    setup: Setup
    """Its runner is `nothing` if no values are checked."""
    generates: bool = True
    """Whether `llc` is under suspicion."""
    targeted: bool = True
    """Whether `opt` is told the target."""
    flags: tuple[str, ...] = ()
    """Further ones for `llc`."""
    unavailable: str = ""
    """An instruction that the target lacks, and that the code therefore must not have."""

    @property
    def runs(self) -> bool:
        return self.setup.runner != "nothing"

    @property
    def identity(self) -> tuple[str, str]:
        """Equal for two that differ only in the names of values."""
        return self.function.renamed().text(), self.script()

    def change_to(self, other: "Recipe") -> object:
        """It tends to stay equal for one kind of step, while other parts of the recipe change."""
        old, new = ({*x.function.lines, *x.function.parameters} for x in (self, other))
        stores = {x for x in old - new if isinstance(x, str) and x.startswith("  store ")}
        words = set(self.script().split()) ^ set(other.script().split())
        return frozenset((new - old or stores or old - new) | words)

    @property
    def emulator(self) -> Emulator | None:
        return self.setup.target.emulator if self.setup.runner == "qemu" else None

    @property
    def tools(self) -> list[str]:
        return ["opt"] * bool(self.steps) + ["llc"] * (self.generates or self.runs)

    @property
    def target_flags(self) -> list[str]:
        _, triple, cpu, features, _ = self.setup.machine
        named = {"mtriple": triple, "mcpu": cpu, "mattr": features}
        return [f"-{name}={value}" for name, value in named.items() if value]

    @property
    def llc_flags(self) -> list[str]:
        level = self.setup.machine.level
        chosen = self.setup.machine.flags_of("llc") * self.generates
        return [*[f"-O{level}"] * (level != 2), *self.target_flags, *chosen, *self.flags]

    def opt_commands(self) -> list[str]:
        """Each from standard input to standard output."""
        tools = self.setup.toolchain
        plugins = tools.plugins if isinstance(tools, LlvmFolder) else ()
        flags = [*(f"-load-pass-plugin={x}" for x in plugins), *self.target_flags * self.targeted]
        flags += self.setup.machine.flags_of("opt")
        return [
            shlex.join(["sh", "-c", step.shell()])
            if isinstance(step, UserTool)
            else shlex.join(["opt", *flags, f"-passes={step}", "-S"])
            for step in self.steps
        ]

    def command(self, file: str) -> str:
        """The one for the report."""
        llc = [shlex.join(["llc", *self.llc_flags])] * self.generates
        first, *others = *self.opt_commands(), *llc
        return " | ".join([f"{first} < {file}", *others])

    def files(self, name: str = SOURCE) -> dict[str, str]:
        made = {name: self.function.text()}
        if emulator := self.emulator:
            runtime = f"declare i32 @main()\n\n{freestanding.runtime(emulator)}"
            made[f"runtime-{self.setup.target.name}.ll"] = runtime
        return made

    def script(self, name: str = SOURCE) -> str:
        lines, given = [], name
        for number, command in enumerate(self.opt_commands()):
            lines.append(f'step {command} <{given} >"$work/{number}.ll"')
            given = f'"$work/{number}.ll"'
        if self.steps and isinstance(self.steps[-1], UserTool):
            lines.append(f"step opt -passes=verify -S <{given} >/dev/null")
        if self.generates:
            lines.append(f'step llc {shlex.join(self.llc_flags)} <{given} >"$work/f.s"')
        if lines and "-filetype=obj" not in self.flags:
            lines.append('show "$work/f.s"' if self.generates else f"show {given}")
        if self.unavailable:
            emits = f"it emits `{self.unavailable}`, which the target lacks, with no error"
            found = f'grep -qF {shlex.quote(self.unavailable)} "$work/f.s"'
            lines.append(f"! {found} || fault {shlex.quote(emits)}")
        if self.runs:
            emulator = self.emulator
            place = {
                "DRIVER_FLAGS": " ".join(["-O0", *self.target_flags]),
                "EMULATOR": " ".join(emulator.command) if emulator else "",
                "RUNTIME": f"runtime-{self.setup.target.name}" if emulator else "",
            }
            flags = shlex.join(flag for flag in self.llc_flags if flag != "-filetype=obj")
            lines.append(" ".join(f"{key}={shlex.quote(value)}" for key, value in place.items()))
            lines.append(f"execute {given} {flags}")
        return "\n".join(lines)

    def compiled_only(self) -> "Recipe":
        return self._replace(setup=self.setup._replace(runner="nothing"))

    def _on(self, level: int, cpu: str, features: str) -> "Recipe":
        return self._replace(setup=self.setup.changed(level, cpu, features))

    def _smaller(self) -> Iterator[Function]:
        function, machine = self.function, self.setup.machine
        if not function.is_straight:
            yield from simplify.tidied(function, machine)
            yield from simplify.one_way(function, machine, keep_meaning=self.runs)
        yield from simplify.joined_blocks(function)
        yield from simplify.without_freezes(function)
        yield from simplify.folded(function, machine, keep_meaning=self.runs)
        # The calling convention is a part of the code generator, and garbles some odd vectors.
        if self.runs and not self.generates and function.is_straight:
            yield from simplify.by_value(function)
        yield from () if self.runs else simplify.cuts(function)
        yield from simplify.merged_accesses(function) if function.is_straight else ()

    def _without(self, flag: tuple[str, str]) -> "Recipe":
        others = tuple(each for each in self.setup.machine.flags if each != flag)
        return self._replace(setup=self.setup.with_flags(others))

    def plainer(self) -> Iterator["Recipe"]:
        """Each has less text. A function that runs keeps its meaning."""
        function, (level, _, cpu, features, flags) = self.function, self.setup.machine
        bare_forms = [function.without_annotations(but) for but in ("", "noalias")]
        forms = bare_forms if function.end.strip() or not self.runs else []
        if not self.runs or (self.steps and not self.generates):
            forms = [each._replace(end="") for each in forms]
        forms.append(simplify.without_flags(function))
        yield from (self._replace(function=each) for each in forms if each != function)
        for flag in flags:
            yield self._without(flag)
        yield from (self._replace(steps=each) for each in _without_a_pass(self.steps))
        yield from (self._replace(function=each) for each in self._smaller())
        if level != 2 and self.generates:
            yield self._on(2, cpu, features)
        if features:
            yield self._on(level, cpu, "")
            yield from (self._on(level, cpu, fewer) for _, fewer in _without_one(features))
        if cpu and not self.setup.target.gpu:
            yield self._on(level, "", features)
        if self.targeted and self.steps and not self.generates:
            yield self._replace(targeted=False)
        bare = tuple(
            re.sub(r"(?<!default)<.*>$", "", x) if isinstance(x, str) else x for x in self.steps
        )
        if bare != self.steps:
            yield self._replace(steps=bare)
        constants = () if self.runs else simplify.smaller_constants(function)
        yield from (self._replace(function=each) for each in constants)

    def variants(self) -> Iterator[tuple[str, "Recipe"]]:
        """Each differs in one respect, which its words give. The nearest come first."""
        setup, (level, _, cpu, features, flags) = self.setup, self.setup.machine
        if self.steps and (self.runs or self.generates):
            yield (
                f"without {'the pass' if len(self.steps) == 1 else 'those passes'}",
                (self._replace(steps=())),
            )
        for pair in (each for each in flags if each[0] not in _CHECKERS):
            words = " ".join(command_line((pair,), "opt") + command_line((pair,), "llc"))
            yield f"without `{words}`", self._without(pair)
        if self.generates:
            if (selector := _OTHER_SELECTORS.get(setup.target.name)) and not level:
                yield f"with `{selector}`", self._replace(flags=(*self.flags, selector))
            for feature, fewer in _without_one(features):
                yield f"without `{feature}`", self._on(level, cpu, fewer)
            for other in spec.simpler_cpus(setup) if cpu or features else ():
                _, _, new_cpu, new_features, _ = other.machine
                flag = f"-mcpu={new_cpu}" if new_cpu != cpu else f"-mattr={new_features}"
                if new_cpu == (cpu or new_cpu) or new_features == features:
                    flag = f"-mattr={new_features}" if not cpu else flag
                    yield f"with `{flag}`", self._on(level, cpu and new_cpu, new_features)
            yield f"at `-O{0 if level else 2}`", self._on(0 if level else 2, cpu, features)
        if not self.runs:
            for words, function in simplify.with_other_types(self.function):
                yield f"with {words}", self._replace(function=function)
        if (opaque := simplify.with_opaque_bitcasts(self.function)) != self.function:
            words = "if the vector `bitcast` goes through an integer in volatile memory"
            yield words, self._replace(function=opaque)
        for other in spec.other_targets(setup) if self.generates else ():
            moved = other.changed(level, "", "")
            yield f"for `{moved.machine.triple}`", self._replace(setup=moved)
