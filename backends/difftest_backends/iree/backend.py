"""The `iree` backend."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any, Self

from difftest.engine.backend import (
    Blame,
    Draw,
    Evidence,
    Job,
    Options,
    Outcome,
    ProgramBackend,
)
from difftest.errors import MissingBackendError, MissingPassError, UserError
from difftest.ir.case import Group
from difftest.ir.program import Program
from difftest.kit.options import (
    CPU_NAME,
    NO_VALUE,
    Takes,
    check_options,
    one_of,
    spell_spec,
)
from difftest.kit.settings import BackendTable
from difftest_backends.iree import export, host, support
from difftest_backends.iree.batch import module_key, run_batch
from difftest_backends.iree.blame import find_blame, flag_stage
from difftest_backends.iree.config import INTS, STORAGES, VARIANTS, Config
from difftest_backends.iree.explore import Space
from difftest_backends.iree.flags import FLAGS, changed
from difftest_backends.iree.toolchain import COMPILER, IreeToolchain, find_tools

_CHOICES = {"storage": STORAGES, "ints": INTS}
_ONLY_FOR = {"ints": "vulkan", **dict.fromkeys(("explore", "cpu", *FLAGS), "llvm-cpu")}
_OPTIONS = {
    **dict.fromkeys((*VARIANTS, "explore"), NO_VALUE),
    "cpu": CPU_NAME,
    "bin": Takes(".+", "a folder"),
    **{name: one_of(choices) for name, choices in _CHOICES.items()},
    **{name: one_of(flag.values) for name, flag in FLAGS.items()},
}
_EACH = "each"
_TURNS_PER_CPU = 16
"""Programs for two CPUs cannot share a module, so `cpu=each` stays with one for a while."""


def _variants(options: Options) -> list[str]:
    """Raises UserError for options that do not fit."""
    check_options("iree", options, _OPTIONS)
    usual = ["llvm-cpu"] if "explore" in options else ["llvm-cpu", "vmvx"]
    variants = [name for name in VARIANTS if name in options] or usual
    for name in options:
        if name in _ONLY_FOR and _ONLY_FOR[name] not in variants:
            raise UserError(f"the option {name} of iree is for {_ONLY_FOR[name]} only")
    return variants


def _spec(variant: str, options: Options) -> str:
    first = "explore" if "explore" in options else variant
    return spell_spec("iree", {k: v for k, v in sorted(options.items()) if k != first}, first)


def _cpus(tools: IreeToolchain, cpu: str) -> Sequence[str]:
    return host.runnable_cpus(tools) if cpu == _EACH else [host.resolve_cpu(tools, cpu)]


class IreeBackend(ProgramBackend):
    host_options = ("bin",)
    accepts = ("regions", "sizes")
    preload = ("difftest_backends.iree.warm",)

    _space: Space | None = None
    """What it draws from, or was drawn from."""

    def __init__(self, variant: str, options: Options, tools: IreeToolchain) -> None:
        tools.require(variant)
        for flag in (FLAGS[name].name for name in changed(options)):
            if not tools.has_flag(flag):
                raise MissingPassError(f"{tools.program(COMPILER)} has no flag --iree-{flag}")
        self.tools, self.label, self.explores = tools, _spec(variant, options), "explore" in options
        pinned = {name: value for name, value in options.items() if name not in ("explore", "cpu")}
        choices: dict[str, Sequence[str]] = {"storage": STORAGES}
        if self.explores:
            free = [
                k for k, flag in FLAGS.items() if k not in options and tools.has_flag(flag.name)
            ]
            self._space = Space(dict(pinned), _cpus(tools, options.get("cpu", _EACH)), free)
            pinned["cpu"] = self._space.cpus[0]
        elif options.get("cpu") == _EACH:
            choices["cpu"] = [cpu for cpu in _cpus(tools, _EACH) for _ in range(_TURNS_PER_CPU)]
        elif variant == "llvm-cpu":
            (pinned["cpu"],) = _cpus(tools, options.get("cpu", "host"))
        if variant == "vulkan":
            device = host.vulkan_device(tools)
            if device.has_narrow_types:
                choices["ints"] = INTS
            elif options.get("ints") == "native":
                raise MissingBackendError(f"{device.name} lacks the types for ints=native")
            # A process that has used Vulkan keeps a core busy even while it waits.
            self.jobs_per_worker = 1
        self._pinned, self._config = pinned, Config(variant).updated(pinned)
        self.resolved = _spec(variant, {k: v for k, v in pinned.items() if k != "bin"})
        self.varied = {name: values for name, values in choices.items() if name not in pinned}
        self._limits = tools.limits(Config("vmvx" if variant == "vulkan" else variant).flags)
        self.takes = support.subset(variant)

    @property
    def worker_key(self) -> str:
        """The compiler is a process of its own, so no CPU or flag leaves a trace in a worker."""
        return f"iree:{self._config.variant}"

    @classmethod
    def open(cls, options: Options, settings: Mapping[str, Any]) -> Sequence[Self]:
        folder = BackendTable("iree", settings, ["bin"]).path("bin")
        variants, tools = _variants(options), find_tools(options.get("bin", folder))
        named = {name: value for name, value in options.items() if name not in VARIANTS}
        return [
            cls(each, {k: v for k, v in named.items() if _ONLY_FOR.get(k, each) == each}, tools)
            for each in variants
        ]

    @classmethod
    def survey(cls) -> Sequence[str]:
        cpu = host.resolve_cpu(find_tools(), "host")
        try:
            vulkan = f"iree:vulkan on {host.vulkan_device(find_tools()).name}"
        except UserError as error:
            vulkan = str(error)
        return [
            f"iree:llvm-cpu for {cpu}",
            f"iree:cpu=each takes {', '.join(_cpus(find_tools(), _EACH))} in turn",
            "iree:explore draws the CPU, the optimisation level and the main flags",
            "iree:vmvx",
            vulkan,
        ]

    def unsupported(self, subject: Program) -> str | None:
        return next(support.reasons(self._config.variant, subject, self._limits), None)

    def run(self, jobs: Sequence[Job[Group]]) -> Sequence[Outcome]:
        return run_batch(self.tools, jobs, [self._config.updated(job.options) for job in jobs])

    def environment(self, scratch: Path) -> Mapping[str, str]:
        return {
            # IREE allocates the results, so junk in them has to come from the allocator.
            "MALLOC_PERTURB_": export.JUNK,
            "MESA_SHADER_CACHE_DISABLE": "true",
            # Software Vulkan's threads would compete with the runtime's, which spin.
            "LP_NUM_THREADS": "0",
        }

    def versions(self) -> Mapping[str, str]:
        if self._config.variant != "vulkan":
            return self.tools.versions()
        device = host.vulkan_device(self.tools)
        return {**self.tools.versions(), "vulkan": f"{device.name}, {device.driver}"}

    def host_problem(self) -> str | None:
        return self.tools.host_problem()

    def source(self, subject: Program, options: Options) -> str:
        return self._config.updated(options).function(subject).text()

    def explore(self, programs: Sequence[Program], random: Random) -> Iterator[Draw]:
        """A draw for each module that the batch would need anyway, so exploring adds no compile."""
        if not (self.explores and self._space):
            yield from super().explore(programs, random)
            return
        modules: dict[Hashable, list[int]] = {}
        for at, program in enumerate(programs):
            modules.setdefault(module_key(program), []).append(at)
        for positions in modules.values():
            drawn = self._drawn(self._space.draw(random))
            yield Draw(drawn, positions, [flag_stage(name) for name, _ in drawn._config.tuning])

    def simpler(self) -> Iterator[Self]:
        if self.explores or self._config.variant != "llvm-cpu":
            return
        options = {"cpu": _EACH, **self._pinned}
        for plainer in (self._space or Space.below(options)).plainer(options):
            # A level may stand for a flag that this build lacks.
            with suppress(MissingPassError):
                yield self._drawn(plainer)

    def _drawn(self, options: Options) -> Self:
        drawn = type(self)(self._config.variant, options, self.tools)
        drawn.label, drawn._space = self.label, self._space
        return drawn

    def neighbours(self) -> Sequence[str]:
        shared = {name: value for name, value in self._pinned.items() if name not in _ONLY_FOR}
        specs = [_spec(self._config.other_variant, shared)]
        # With another set of varied options, a program would get another CPU.
        for name in () if "cpu" in self.varied else _CHOICES:
            if name in self._pinned or name in self.varied:
                others = (value for value in _CHOICES[name] if value != self._pinned.get(name))
                specs += [_spec(self._config.variant, {**self._pinned, name: v}) for v in others]
        return specs

    def blame(self, evidence: Evidence[Program, Group]) -> Blame:
        return find_blame(self.tools, evidence, self._config.updated(evidence.job.options))

    def export(self, evidence: Evidence[Program, Group], blame: Blame) -> Mapping[str, str]:
        config = self._config.updated(evidence.job.options)
        return export.reproducer(evidence, blame, config, self.tools, self.versions())
