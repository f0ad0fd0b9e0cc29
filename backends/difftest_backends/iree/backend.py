"""The `iree` backend."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from difftest.engine.backend import (
    Blame,
    Evidence,
    Job,
    Options,
    Outcome,
    ProgramBackend,
)
from difftest.errors import MissingBackendError, UserError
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
from difftest_backends.iree.batch import run_batch
from difftest_backends.iree.blame import find_blame
from difftest_backends.iree.config import INTS, STORAGES, VARIANTS, Config
from difftest_backends.iree.toolchain import IreeToolchain, find_tools

_CHOICES = {"storage": STORAGES, "ints": INTS}
_ONLY_FOR = {"cpu": "llvm-cpu", "ints": "vulkan"}
_OPTIONS = {
    **dict.fromkeys(VARIANTS, NO_VALUE),
    "cpu": CPU_NAME,
    "bin": Takes(".+", "a folder"),
    **{name: one_of(choices) for name, choices in _CHOICES.items()},
}


def _variants(options: Options) -> list[str]:
    """Raises UserError for options that do not fit."""
    check_options("iree", options, _OPTIONS)
    variants = [name for name in VARIANTS if name in options] or ["llvm-cpu", "vmvx"]
    for name in options:
        if name in _ONLY_FOR and _ONLY_FOR[name] not in variants:
            raise UserError(f"the option {name} of iree is for {_ONLY_FOR[name]} only")
    return variants


def _spec(variant: str, options: Options) -> str:
    return spell_spec("iree", dict(sorted(options.items())), variant)


class IreeBackend(ProgramBackend):
    host_options = ("bin",)
    accepts = ("regions", "sizes")

    def __init__(self, variant: str, options: Options, tools: IreeToolchain) -> None:
        tools.require(variant)
        self._pinned, self.tools = dict(options), tools
        self.label = _spec(variant, options)
        choices: dict[str, Sequence[str]] = {"storage": STORAGES}
        if variant == "llvm-cpu":
            self._pinned["cpu"] = host.resolve_cpu(tools, options.get("cpu", "host"))
        if variant == "vulkan":
            device = host.vulkan_device(tools)
            if device.has_narrow_types:
                choices["ints"] = INTS
            elif options.get("ints") == "native":
                raise MissingBackendError(f"{device.name} lacks the types for ints=native")
            # A process that has used Vulkan keeps a core busy even while it waits.
            self.jobs_per_worker = 1
        self._config = Config(variant).updated(self._pinned)
        self.resolved = _spec(variant, {k: v for k, v in self._pinned.items() if k != "bin"})
        self.varied = {name: values for name, values in choices.items() if name not in options}
        self._limits = tools.limits(Config("vmvx" if variant == "vulkan" else variant).flags)
        self.takes = support.subset(variant)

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
        return [f"iree:llvm-cpu for {cpu}", "iree:vmvx", vulkan]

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

    def neighbours(self) -> Sequence[str]:
        shared = {name: value for name, value in self._pinned.items() if name not in _ONLY_FOR}
        specs = [_spec(self._config.other_variant, shared)]
        for name in _CHOICES:
            if name in self._pinned or name in self.varied:
                others = (value for value in _CHOICES[name] if value != self._pinned.get(name))
                specs += [_spec(self._config.variant, {**self._pinned, name: v}) for v in others]
        return specs

    def blame(self, evidence: Evidence[Program, Group]) -> Blame:
        return find_blame(self.tools, evidence, self._config.updated(evidence.job.options))

    def export(self, evidence: Evidence[Program, Group], blame: Blame) -> Mapping[str, str]:
        config = self._config.updated(evidence.job.options)
        return export.reproducer(evidence, blame, config, self.tools, self.versions())
