"""The `opencl` backend."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib import metadata
from itertools import islice
from pathlib import Path
from typing import Any, Self

from difftest.engine.backend import (
    Blame,
    Evidence,
    Job,
    KernelBackend,
    Launch,
    Options,
    Outcome,
    Ran,
    reject_unknown,
)
from difftest.errors import UserError
from difftest.ir.module import Module
from difftest_backends.opencl import discovery, oclgrind
from difftest_backends.opencl.device import Device, slug
from difftest_backends.opencl.emit import Step, emit
from difftest_backends.opencl.export import reproducer
from difftest_backends.opencl.plan import FORMS, Run
from difftest_backends.opencl.settings import Settings
from difftest_backends.opencl.slots import slot

_SWITCHES = ("noopt", "exact")
_NAMES = ("platform", "device")
_COUNTS = ("local", "workers")
_WORKERS_PER_GPU = 4
_LOCAL_SIZES = (8, 1, 32, 3, 64)
_OCLGRIND_LOCAL_SIZES = (2, 1, 3)
"""Small, since it interprets the idle work items too."""


def _check(options: Options) -> None:
    reject_unknown("opencl", options, (*_NAMES, *_SWITCHES, *_COUNTS, "form"))
    for name, value in options.items():
        if name in _SWITCHES and value:
            wanted = "no value"
        elif name in _NAMES and not slug(value):
            wanted = "a name or a number"
        elif name in _COUNTS and not (value.isdecimal() and len(value) < 6 and int(value)):
            wanted = "a number from 1 to 99999"
        elif name == "form" and value not in FORMS:
            wanted = " or ".join(FORMS)
        else:
            continue
        raise UserError(f"the option {name} of the backend opencl takes {wanted}, not {value!r}")


def _spec(options: Options, *first: str) -> str:
    words = [*first, *(f"{name}={value}" if value else name for name, value in options.items())]
    return f"opencl:{','.join(words)}" if words else "opencl"


class OpenclBackend(KernelBackend):
    legalising = ("legalise-vectors", "promote-widths")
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
        if "local" not in options:
            self.varied = {"local": tuple(map(str, sizes_that_fit))}
        self.workers = int(options.get("workers", _WORKERS_PER_GPU * device.is_gpu))
        # Workers have temporary folders of their own.
        self.lock_folder = Path(tempfile.gettempdir())
        self.label = _spec(options)
        self.resolved = _spec({"form": self.settings.form, **self._shaping()}, device.pinned)

    def _shaping(self) -> Options:
        return {name: self.options[name] for name in ("noopt", "local") if name in self.options}

    @classmethod
    def open(cls, options: Options, settings: Mapping[str, Any]) -> Sequence[Self]:
        _check(options)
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
        return discovery.environment(scratch, simulated=self.device.is_oclgrind)

    def versions(self) -> Mapping[str, str]:
        return {
            "opencl platform": self.device.platform_version,
            "opencl device": f"{self.device.title}; {self.device.version}",
            "pyopencl": metadata.version("pyopencl"),
        }

    def translate(self, subject: Module, options: Options) -> tuple[Step, ...]:
        return emit(subject)

    def source(self, subject: Module, options: Options) -> str:
        return FORMS[self.settings.updated(options).form](emit(subject)).source()

    def run(self, jobs: Sequence[Job[Launch]]) -> Sequence[Outcome]:
        # PoCL compiles a whole build again for each local size, so each size gets its own.
        alike: dict[Settings, list[int]] = {}
        for number, job in enumerate(jobs):
            alike.setdefault(self.settings.updated(job.options), []).append(number)
        run = self._run_checked if self.device.is_oclgrind else self._run_together
        outcomes: dict[int, Outcome] = {}
        for settings, numbers in alike.items():
            outcomes.update(zip(numbers, run([jobs[at] for at in numbers], settings), strict=True))
        return [outcomes[number] for number in range(len(jobs))]

    def _turn(self) -> AbstractContextManager[None]:
        name = f"{self.device.platform}-{self.device.name}"
        return slot(self.lock_folder, name, self.workers) if self.workers else nullcontext()

    def _run_together(self, jobs: Sequence[Job[Launch]], settings: Settings) -> Iterator[Outcome]:
        from difftest_backends.opencl import driver

        form = FORMS[settings.form](step for job in jobs for step in job.code)
        queue = driver.lasting_queue(self.device)
        program = driver.build(queue, form.source(), settings.flags)
        runs = [Run(job.code, launch) for job in jobs for launch in job.inputs]
        plan = form.plan(runs, settings.local, tight=False)
        with self._turn():
            driver.execute(queue, program, plan)
        memories = iter(form.memories([run.launch for run in runs], plan.buffers))
        return (Ran(list(islice(memories, len(job.inputs)))) for job in jobs)

    def _run_checked(self, jobs: Sequence[Job[Launch]], settings: Settings) -> Iterator[Outcome]:
        """One launch at a time, so that each of Oclgrind's reports has an owner."""
        from difftest_backends.opencl import driver

        form = FORMS[settings.form](step for job in jobs for step in job.code)
        queue, log = driver.new_queue(self.device), oclgrind.Log()
        program = driver.build(queue, form.source(), settings.flags)
        for job in jobs:
            memories, fault = [], None
            for group, launch in enumerate(job.inputs):
                plan = form.plan([Run(job.code, launch)], settings.local, tight=True)
                with self._turn():
                    driver.execute(queue, program, plan)
                if fault := log.fault(group):
                    break
                memories += form.memories([launch], plan.buffers)
            yield fault or Ran(memories)

    def neighbours(self) -> Sequence[str]:
        flipped = {name: value for name, value in self.options.items() if name != "noopt"}
        if not self.settings.noopt:
            flipped["noopt"] = ""
        noopt = ["noopt"] * self.settings.noopt
        return [_spec(flipped), *(_spec({}, f"device={name}", *noopt) for name in self._others())]

    def _others(self) -> list[str]:
        others = [device.name for device in discovery.installed() if device != self.device]
        return others + ["oclgrind"] * bool(oclgrind.library() and not self.device.is_oclgrind)

    def blame(self, evidence: Evidence[Module, Launch]) -> Blame:
        optimised = not self.settings.updated(evidence.job.options).noopt
        if optimised and evidence.retry({"noopt": ""}).kind == "ok":
            return Blame("opencl:optimiser")
        return Blame("opencl:compiler")

    def export(self, evidence: Evidence[Module, Launch], blame: Blame) -> Mapping[str, str]:
        return reproducer(evidence, self.device, self.settings.updated(evidence.job.options))
