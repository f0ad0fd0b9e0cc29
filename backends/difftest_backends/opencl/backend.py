"""The `opencl` backend."""

import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib import metadata
from pathlib import Path
from typing import Any, Self

from difftest.engine.backend import (
    Blame,
    Clues,
    Evidence,
    Job,
    KernelBackend,
    Launch,
    Options,
    Outcome,
)
from difftest.engine.problem import scratch_problem
from difftest.errors import HostError, UserError
from difftest.ir.module import Module
from difftest.kit.batches import in_groups
from difftest.kit.options import (
    NO_VALUE,
    Takes,
    check_options,
    one_of,
    refuse_settings,
    spell_spec,
)
from difftest.passes.legalise_vectors import legalise_vectors_within
from difftest.passes.rewrite import Pass
from difftest_backends.opencl import discovery, oclgrind
from difftest_backends.opencl.device import Device
from difftest_backends.opencl.emit import Call, emit
from difftest_backends.opencl.export import Variant, reproducer
from difftest_backends.opencl.plan import FORMS
from difftest_backends.opencl.settings import Settings
from difftest_backends.opencl.slots import slot

_VECTOR_BITS = (8, 16, 32, 64, 128, 256, 512, 1024)
"""No vector fits in the first, and all fit in the last."""
_OPTIONS = {
    **dict.fromkeys(
        ("platform", "device"), Takes(r"[^A-Za-z\d]*[A-Za-z\d].*", "a name or a number")
    ),
    **dict.fromkeys(("noopt", "exact"), NO_VALUE),
    **dict.fromkeys(("local", "workers"), Takes(r"[1-9]\d{0,4}", "a number from 1 to 99999")),
    "cpu": one_of(("builtins", "detected")),
    "form": one_of(FORMS),
    "vector-bits": one_of([str(bits) for bits in _VECTOR_BITS]),
}
_WORKERS_PER_GPU = 4
_BUILD_OVERHEAD = 14.0
"""A driver links its library of built-in functions into each build."""
_LOCAL_SIZES = (8, 1, 32, 3, 64)
_OCLGRIND_LOCAL_SIZES = (2, 1, 3)
"""Small, since it interprets the idle work items too."""


def _linking_problem(device: Device) -> str | None:
    """PoCL links each kernel as a shared library, and loads it from the temporary folder."""
    if device.platform != "portable-computing-language":
        return None
    if not shutil.which("ld"):
        return "PoCL needs the linker ld on PATH; install it, as with `apt-get install binutils`"
    folder = tempfile.gettempdir()
    if os.statvfs(folder).f_flag & getattr(os, "ST_NOEXEC", 0):
        return f"PoCL cannot load kernels from {folder}, a noexec mount; set TMPDIR to another"
    return None


class OpenclBackend(KernelBackend):
    legalising: tuple[str | Pass, ...] = ("legalise-vectors", "promote-widths")
    accepts = ("regions",)
    preload = ("pyopencl",)
    vary_every = 64

    def __init__(self, device: Device, options: Options) -> None:
        self.device, self.options = device, dict(options)
        sizes = _OCLGRIND_LOCAL_SIZES if device.is_oclgrind else _LOCAL_SIZES
        sizes_that_fit = [size for size in sizes if size <= device.most_items]
        form = "kernels" if device.is_oclgrind else "switch"
        self.settings = Settings(form, sizes_that_fit[0], noopt=False).updated(options)
        if self.settings.local > device.most_items:
            raise UserError(f"{device.title} takes a local size of at most {device.most_items}")
        if not device.is_oclgrind:
            self.overhead = _BUILD_OVERHEAD
        if "local" not in options:
            self.varied = {"local": tuple(map(str, sizes_that_fit))}
        self.workers = int(options.get("workers", _WORKERS_PER_GPU * device.is_gpu))
        # Workers have temporary folders of their own.
        self.lock_folder = Path(tempfile.gettempdir())
        if "vector-bits" in options:
            within = legalise_vectors_within(int(options["vector-bits"]))
            self.legalising = (within, "promote-widths")
        self.label = spell_spec("opencl", options)
        self.resolved = spell_spec(
            "opencl", {"form": self.settings.form, **self._shaping()}, device.pinned
        )

    def _shaping(self) -> Options:
        names = ("noopt", "local", "vector-bits")
        return {name: self.options[name] for name in names if name in self.options}

    @classmethod
    def open(cls, options: Options, settings: Mapping[str, Any]) -> Sequence[Self]:
        refuse_settings("opencl", settings)
        check_options("opencl", options, _OPTIONS)
        return [cls(discovery.choose(options), options)]

    @classmethod
    def survey(cls) -> Sequence[str]:
        installed, simulated = discovery.installed(), discovery.simulated()
        lines = [
            f"opencl:device={device.name}  {'GPU ' * device.is_gpu}{device.title}; "
            f"{device.platform_version}{' (the default)' * (device == discovery.choose({}))}"
            for device in installed
        ]
        lines = lines or [f"no device: {discovery.HOW_TO_GET_ONE}"]
        about = simulated[0].platform_version if simulated else f"missing: {oclgrind.HOW_TO_GET}"
        return [*lines, f"opencl:device=oclgrind  {about}"]

    def environment(self, scratch: Path) -> Mapping[str, str]:
        return discovery.environment(scratch, self.device.origin)

    def host_problem(self) -> str | None:
        return scratch_problem() or _linking_problem(self.device)

    def with_vectors_below(self, bits: int) -> Self | None:
        allowed = int(self.options.get("vector-bits", _VECTOR_BITS[-1]))
        below = [each for each in _VECTOR_BITS if each < bits and each <= allowed]
        if not below:
            return None
        narrower = type(self)(self.device, {**self.options, "vector-bits": str(below[-1])})
        narrower.label = self.label
        return narrower

    def versions(self) -> Mapping[str, str]:
        return {
            "opencl platform": self.device.platform_version,
            "opencl device": f"{self.device.title}; {self.device.full_version}",
            "pyopencl": metadata.version("pyopencl"),
        }

    def translate(self, subject: Module, options: Options) -> tuple[Call, ...]:
        return emit(subject)

    def source(self, subject: Module, options: Options) -> str:
        return FORMS[self.settings.updated(options).form](emit(subject)).source()

    def run(self, jobs: Sequence[Job[Launch]]) -> Sequence[Outcome]:
        from difftest_backends.opencl import running

        # Another PoCL may have a linker of its own, so it is asked only once it has failed.
        if lacking := self.host_problem() if self.device.origin == "wheel" else scratch_problem():
            raise HostError(lacking)
        run = running.run_checked if self.device.is_oclgrind else running.run_together
        # PoCL compiles a whole build again for each local size, so each size gets its own.
        builds = (self.settings.updated(job.options) for job in jobs)
        return in_groups(
            jobs, builds, lambda build, some: run(some, self.device, build, self._turn)
        )

    def _turn(self) -> AbstractContextManager[None]:
        name = f"{self.device.platform}-{self.device.name}"
        return slot(self.lock_folder, name, self.workers) if self.workers else nullcontext()

    def neighbours(self) -> Sequence[str]:
        flipped = {name: value for name, value in self.options.items() if name != "noopt"}
        if not self.settings.noopt:
            flipped["noopt"] = ""
        kept = {name: value for name, value in self._shaping().items() if name != "local"}
        others = (
            spell_spec("opencl", kept, f"device={device.short_name}") for device in self._others()
        )
        return [spell_spec("opencl", flipped), *others]

    def _others(self) -> list[Device]:
        devices = (*discovery.installed(), *discovery.simulated())
        own = self.device.platform, self.device.name
        return [device for device in devices if (device.platform, device.name) != own]

    def blame(self, evidence: Evidence[Module, Launch]) -> Blame:
        needs_optimiser = not self.settings.noopt and evidence.retry({"noopt": ""}).kind == "ok"
        clues = Clues(unimplemented=oclgrind.NOT_IMPLEMENTED in evidence.verdict.message)
        return Blame("opencl:optimiser" if needs_optimiser else "opencl:compiler", clues=clues)

    def export(self, evidence: Evidence[Module, Launch], blame: Blame) -> Mapping[str, str]:
        settings = self.settings.updated(evidence.job.options)
        # The plain form reads better, and is the one to report if it shows the fault too.
        if evidence.retry({"form": "kernels"}).kind == evidence.verdict.kind:
            settings = settings._replace(form="kernels")
        return reproducer(evidence, Variant(self.device, settings), self._others())
