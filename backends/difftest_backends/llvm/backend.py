"""The backend `llvm`."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, Self

from difftest.engine.backend import (
    Blame,
    Draw,
    Evidence,
    Job,
    KernelBackend,
    Launch,
    Options,
    Outcome,
    Ran,
)
from difftest.ir.module import Module
from difftest.ir.program import Program
from difftest.kit.batches import in_groups
from difftest_backends.llvm import batch, emulate, host, spec
from difftest_backends.llvm.blame import codegen_name, find_blame
from difftest_backends.llvm.choice import Choice
from difftest_backends.llvm.dialect import OLDEST, for_version
from difftest_backends.llvm.emit import LOAD_STYLES, emit
from difftest_backends.llvm.experiments import Experiments
from difftest_backends.llvm.explore import PIPELINES, TAKES, Space, draws
from difftest_backends.llvm.export import reproducer
from difftest_backends.llvm.targets import TARGETS, X86, X86_LEVELS, Setup, Target
from difftest_backends.llvm.toolchain import LLVMLITE, Machine

_STARTING_PROGRAMS = 2.0
"""The overhead when each step is a process."""


class LlvmBackend(KernelBackend):
    overhead = 0.2
    accepts = ("regions",)
    host_options = ("bin",)
    preload = ("difftest_backends.llvm.warm",)

    _spaces: Sequence[Space] = ()
    """What an explorer draws from: the built-in passes, then each list that the settings name."""
    _drawn_from: tuple[Space, Choice] | None = None

    def __init__(self, setup: Setup, options: Options) -> None:
        self.setup, self.options = setup, dict(options)
        self.label = spec.label(setup, options)
        self.resolved = spec.recorded(setup, options)
        self.varied = {} if "load" in options else {"load": LOAD_STYLES}
        if spec.varies_cpu(options):
            self.varied = {**self.varied, "cpu": spec.each_cpu(setup)}
        if setup.starts_programs:
            self.overhead = _STARTING_PROGRAMS
        self.compile_only = setup.runner == "nothing"

    @classmethod
    def open(cls, options: Options, settings: Mapping[str, Any]) -> Sequence[Self]:
        found = [cls(*choice) for choice in spec.choices(options, settings)]
        for explorer in found if "explore" in options else ():
            space = Space(explorer.setup, explorer.options)
            lists = spec.own_lists(options, settings) if space.draws_passes else []
            explorer._spaces = [space, *(Space(*each) for each in lists)]
            explorer.explores, explorer.default_pipelines = True, PIPELINES
            explorer.takes = TAKES
        return found

    @classmethod
    def survey(cls) -> Sequence[str]:
        lines = [f"llvm:O0 to llvm:O3 run on this host's CPU, {host.cpu()[0]}"]
        if host.target() == X86:
            for cpu in X86_LEVELS:
                runs = host.can_run(Machine(0, cpu=cpu))
                state = "runs" if runs else "compiles only: this host lacks its features"
                lines.append(f"llvm:cpu={cpu} {state}")
        lines.append(f"llvm:cpu=each takes {', '.join(host.runnable_cpus())} in turn")
        lines.append("llvm:explore draws passes, levels, flags, the selector and the CPU")
        only_compiled = []
        for target in TARGETS.values():
            if target == host.target():
                continue
            if target.emulator is None:
                only_compiled.append(target.name)
            elif missing := emulate.missing_tools(target.emulator):
                needs = f"needs {' and '.join(missing)}: {emulate.INSTALL}"
                lines.append(f"llvm:target={target.name} {needs}")
            else:
                lines.append(f"llvm:target={target.name} runs under {target.emulator.command[0]}")
        lines.append(f"llvm:target= compiles only for {', '.join(only_compiled)}")
        return [*lines, f"llvm:bin=DIR runs your own opt and llc, or clang, of {OLDEST} or later"]

    @property
    def worker_key(self) -> str:
        """No set-up leaves a trace in it, and a finding's neighbours need not each start one."""
        return "llvm"

    def versions(self) -> Mapping[str, str]:
        versions = dict(self.setup.toolchain.versions())
        if self.setup.runner == "qemu" and self.setup.target.emulator:
            versions["qemu"] = emulate.version(self.setup.target.emulator)
        return versions

    def host_problem(self) -> str | None:
        if self.setup.runner == "qemu" and self.setup.target.emulator:
            return emulate.host_problem(self.setup.target.emulator)
        return self.setup.toolchain.host_problem() or LLVMLITE.host_problem()

    def translate(self, subject: Module, options: Options) -> str:
        return self._emit(subject, self.setup.target, self._load_style(options))

    def source(self, subject: Module, options: Options) -> str:
        return self.translate(subject, options)

    def run(self, jobs: Sequence[Job[Launch]]) -> Sequence[Outcome]:
        return in_groups(jobs, map(self._setup_for, jobs), self._run)

    def _run(self, setup: Setup, jobs: Sequence[Job[Launch]]) -> Sequence[Outcome]:
        outputs = batch.run([job.code for job in jobs], [job.inputs for job in jobs], setup)
        return [Ran(each) for each in outputs]

    def explore(self, programs: Sequence[Program], random: Random) -> Iterable[Draw]:
        for space, choice, places in draws(self._spaces, programs, random):
            drawn = self._drawn(space, choice)
            stages = {codegen_name(drawn.setup), *(f"llvm:{name}" for name in choice.stages)}
            yield Draw(drawn, places, stages)

    def simpler(self) -> Iterable[Self]:
        if self._drawn_from:
            space, choice = self._drawn_from
            yield from (self._drawn(space, other) for other in space.simpler(choice))

    def _drawn(self, space: Space, choice: Choice) -> Self:
        drawn = type(self)(*space.set_up(choice))
        drawn.label, drawn._drawn_from = self.label, (space, choice)
        return drawn

    def neighbours(self) -> Sequence[str]:
        level = self.setup.machine.level
        rest = {name: value for name, value in self.options.items() if name != "features"}
        cpus = [
            spec.spell(level, spec.pinned(other, rest)) for other in spec.simpler_cpus(self.setup)
        ]
        styles = [
            spec.spell(level, {**self.options, "load": style})
            for style in LOAD_STYLES
            if style != self.options.get("load")
        ]
        if self.setup.passes and self.setup.optimises:
            styles.append(spec.spell(level, {**self.options, "codegen-only": ""}))
        for flag, _ in self.setup.machine.flags:
            styles.append(spec.spell(level, {k: v for k, v in self.options.items() if k != flag}))
        return [spec.spell(0 if level else 2, self.options), *cpus, *styles]

    def blame(self, evidence: Evidence[Module, Launch]) -> Blame:
        return find_blame(Experiments(evidence, self._setup_for(evidence.job)))

    def export(self, evidence: Evidence[Module, Launch], blame: Blame) -> Mapping[str, str]:
        return reproducer(Experiments(evidence, self._setup_for(evidence.job)), blame)

    def _setup_for(self, job: Job[Launch]) -> Setup:
        cpu = job.options.get("cpu")
        return spec.on_cpu(self.setup, self.options, cpu) if cpu else self.setup

    def _emit(self, subject: Module, target: Target, load: str) -> str:
        text = emit(subject, load, target.gpu)
        return for_version(text, self.setup.toolchain.major)

    def _load_style(self, options: Options) -> str:
        return options.get("load") or self.options.get("load", LOAD_STYLES[0])
