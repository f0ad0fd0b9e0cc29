"""The backend protocol.

A backend object holds only plain settings, since it is pickled for its worker. `translate`,
`unsupported` and the hooks run in the calling process, and must not call the compiler under test.
`run` runs in a worker, which may abort or hang at no risk to the campaign.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from difftest.engine.failure import Blame as Blame
from difftest.engine.failure import Clues as Clues
from difftest.engine.failure import Fault as Fault
from difftest.engine.verdict import Verdict
from difftest.errors import UserError
from difftest.ir.case import Case, Group
from difftest.ir.features import Feature
from difftest.ir.module import Module
from difftest.ir.program import Program
from difftest.ir.subset import EVERYTHING, Subset
from difftest.passes.rewrite import Pass

Options = Mapping[str, str]
"""The OPTIONs of a SPEC: `O2,cpu=znver3` is {"O2": "", "cpu": "znver3"}."""

Memory = NDArray[np.uint8]
"""One row of bytes for each input set."""


class Launch(NamedTuple):
    """One group of input sets, laid out for a module. Every row holds every buffer."""

    memory: Memory
    offsets: tuple[int, ...]
    """Where each buffer starts in a row. Offsets and the row length are multiples of 16."""
    lengths: tuple[int, ...]
    """Each buffer's bytes."""
    sizes: tuple[int, ...]
    """The values of `kernel.size`."""
    items: tuple[int, ...]
    """Each kernel's work items."""


Subject = TypeVar("Subject", Module, Program)
Input = TypeVar("Input", Launch, Group)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Job(Generic[Input]):
    code: Any
    """What `translate` gave."""
    options: Options
    """This program's pick of the `varied` options, and any that `Evidence.retry` added."""
    inputs: Sequence[Input]


class Ran(NamedTuple):
    outputs: Sequence[Memory] | Sequence[Group]
    """For each of the job's inputs: the memory after the kernels, or the program's results.

    Empty if the backend only compiles.
    """
    stages: Sequence[tuple[str, Program]] = ()
    """The program as a named pass of the compiler left it, for the reference to check."""


Outcome = Ran | Fault


class Draw(NamedTuple):
    """One way to set up the compiler, and the programs to try in it."""

    backend: "Backend[Any, Any]"
    """It has the explorer's `label` and `worker_key`, and a `resolved` that replays it."""
    programs: Sequence[int]
    """Positions among those that `explore` was given."""
    stages: Collection[str] = ()
    """What it has and other draws may lack, named as `blame` would name them."""


class BatchError(Exception):
    """Raised by `run` when the compiler fails on a batch; the engine finds the program at fault."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


class Evidence(Protocol[Subject, Input]):
    """A failing case, for the hooks that study one."""

    case: Case
    expected: Sequence[Group]
    """The reference's results for each group."""
    subject: Subject
    job: Job[Input]
    verdict: Verdict

    def retry(self, options: Options) -> Verdict:
        """Run the case alone with these job options added."""

    def judge(self, outcome: Outcome) -> Verdict:
        """The verdict on a run of `job` that the backend made in some other way."""

    def isolated(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call a module-level function in the backend's worker. Raises WorkerError if it dies."""

    def restart(self) -> str:
        """Replace the worker after an experiment that spoils it. Gives what its last call wrote."""

    def judge_program(self, program: Program) -> Verdict:
        """By the reference, for what a pass has made of the case's program."""

    def wanted(self, group: int) -> tuple[Memory, Memory]:
        """For a module: a group's memory after a right run, and a mask of the bits that count."""


class Backend(ABC, Generic[Subject, Input]):
    """Subclass KernelBackend or ProgramBackend, and name it in the group `difftest.backends`."""

    isolated: ClassVar[bool] = True
    """False if `run` cannot abort or hang, and so needs no worker."""
    preload: ClassVar[tuple[str, ...]] = ()
    """Modules to import once for all of a worker's restarts. They must start no driver."""
    vary_every: ClassVar[int] = 1
    """How many consecutive programs share a pick of the `varied` options."""
    host_options: ClassVar[tuple[str, ...]] = ()
    """Options that name a program to execute. They go in `label`, and no case file may set them."""
    overhead: float = 2.25
    """The fixed cost of a compile, in programs. If low, cells that crash get small batches."""
    jobs_per_worker: int = 5000
    """A worker is replaced after this many jobs, since compilers leak."""

    label: str
    """The SPEC as reports show it, such as `llvm:O2`."""
    resolved: str
    """A SPEC that pins everything the host decided, for a case to record.

    Its option `platform`, if any, names the driver. Two drivers' failures are never one fault.
    """
    varied: Mapping[str, Sequence[str]] = {}
    """Options that the SPEC left open, with the values that programs take in turn."""
    compile_only: bool = False
    accepts: tuple[Feature, ...] = ()
    """Of `regions` and `memory`. A subject that has any other is unsupported."""
    takes: Subset = EVERYTHING
    """What the generator should keep to, beside `accepts`, so that most programs run."""
    explores: bool = False
    """It runs only probes itself: programs go to the backends that its `explore` draws."""

    @property
    def worker_key(self) -> str:
        """Backends that give the same name share a worker process."""
        return self.resolved

    @classmethod
    @abstractmethod
    def open(cls, options: Options, settings: Mapping[str, Any]) -> Sequence[Self]:
        """The backends that a SPEC names. Raises UserError or MissingBackendError.

        `settings` is the backend's own table from the settings file.
        """

    @classmethod
    def survey(cls) -> Sequence[str]:
        """Lines for `difftest list`: devices, variants, and how to get those that are missing."""
        return ()

    @abstractmethod
    def run(self, jobs: Sequence[Job[Input]]) -> Sequence[Outcome]:
        """Compile and run a batch. The jobs' inputs must be left unchanged.

        Raises HostError if the machine is at fault. Any exception but that and BatchError counts
        as a fault of the backend's own code. After a crash the next batch gets a new worker.
        """

    def translate(self, subject: Subject, options: Options) -> Any:
        """What `run` needs of a program, in a form that is cheap to pickle."""
        return subject

    def unsupported(self, subject: Subject) -> str | None:
        """The reason why this backend cannot take a program, if there is one."""
        return None

    def environment(self, scratch: Path) -> Mapping[str, str]:
        """Variables for the worker. `scratch` is its own folder, removed when it ends."""
        return {}

    def host_problem(self) -> str | None:
        """What this machine lacks, with the remedy. Asked when trivial programs fail."""
        return None

    def with_vectors_below(self, bits: int) -> Self | None:
        """This backend under the same label, giving its compiler no vector of `bits` or more.

        Asked when trivial programs fail on such vectors. Without one, they are unsupported.
        """
        return None

    def versions(self) -> Mapping[str, str]:
        return {}

    def source(self, subject: Subject, options: Options) -> str:
        """The text that the compiler under test is given."""
        raise UserError(f"the backend {self.label} has no source to print")

    def explore(self, programs: Sequence[Program], random: Random) -> Iterable[Draw]:
        """The draws for one batch. A program may be in several, and should be in at least one."""
        return [Draw(self, range(len(programs)))]

    def simpler(self) -> Iterable[Self]:
        """For a drawn backend: others with fewer passes or plainer options, biggest cut first.

        Reduction takes the first that still fails and asks it in turn, so the chain must end.
        """
        return ()

    def neighbours(self) -> Sequence[str]:
        """SPECs that differ in one respect. A finding lists those that are right."""
        return ()

    def blame(self, evidence: Evidence[Subject, Input]) -> Blame:
        """Where in the compiler the case first goes wrong."""
        return Blame(self.label.partition(":")[0])

    def export(self, evidence: Evidence[Subject, Input], blame: Blame) -> Mapping[str, str]:
        """A reproducer's files by name, with a `run.sh` that needs only the compiler's tools.

        `run.sh` exits 1 while the fault is there, 0 once it is gone and 2 if it cannot tell.
        `run.sh control` runs a near variant that is right, says which, and exits 0.
        """
        raise UserError(f"the backend {self.label} cannot export a reproducer")


class KernelBackend(Backend[Module, Launch]):
    """Runs what our pipelines lower."""

    legalising: tuple[str | Pass, ...] = ()
    """Passes to run after the pipeline, or their names."""
    default_pipelines: tuple[str, ...] = ()
    """For when the user names none. Empty means all."""


class ProgramBackend(Backend[Program, Group]):
    """Takes the program as written. Its pipeline is `source`."""
