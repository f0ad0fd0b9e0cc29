"""What to run, and within which limits."""

import os
import platform
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal, NamedTuple

from difftest.campaign.baseline import GatedSession
from difftest.campaign.seeds import Seeds
from difftest.engine.cells import (
    DEFAULT_BACKENDS,
    AnyBackend,
    BackendSettings,
    Cell,
    open_cells,
    with_bin,
)
from difftest.engine.session import DEFAULT_BATCH, DEFAULT_MEMORY_MB, DEFAULT_TIMEOUT
from difftest.errors import HostError, UserError
from difftest.generate.options import Options
from difftest.generate.stream import draw_case
from difftest.ir.case import Case, Group
from difftest.ir.subset import Subset
from difftest.mutate.bounds import MOST_OPS
from difftest.triage.reduce import DEFAULT_SECONDS

PROGRAMS_PER_SEED = 2**32


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _generator() -> str:
    return f"difftest {version('difftest')}, NumPy {version('numpy')}"


@dataclass(frozen=True)
class Rig:
    """The cells and the workers' limits. With no backends or no pipelines, the default ones."""

    backends: tuple[str, ...] = ()
    pipelines: tuple[str, ...] = ()
    settings: BackendSettings = field(default_factory=dict)
    jobs: int = field(default_factory=usable_cores)
    timeout: float = DEFAULT_TIMEOUT
    batch: int = DEFAULT_BATCH
    memory_mb: int = DEFAULT_MEMORY_MB
    timeout_is_given: bool = False
    """Then it overrides the one that a case records."""
    bin: str | None = None
    """A folder of tools, for each backend that takes one."""
    baseline: str | None = None
    """Another such folder. What fails with its tools too does not count."""

    def cells(self) -> list[Cell]:
        specs = [with_bin(spec, self.bin) for spec in self.backends or DEFAULT_BACKENDS]
        return open_cells(specs, self.pipelines, self.settings)

    def session(self) -> GatedSession:
        return GatedSession(self.baseline, self.settings, self.timeout, self.batch, self.memory_mb)


class StreamCase(NamedTuple):
    case: Case
    dropped: int
    """How many candidate input sets were undefined."""
    expected: Sequence[Group] | None = None
    """The reference's results, if finding the inputs has given them."""
    parents: Sequence[str] = ()
    """The names of its seeds, if it is a mutant."""


@dataclass(frozen=True)
class Stream:
    """Which programs: number i depends only on the seed, on i, on the options and on `seeds`."""

    seed: int
    options: Options = field(default_factory=Options)
    programs: int | None = None
    """In all shards together."""
    shard: tuple[int, int] = (1, 1)
    arguments: tuple[str, ...] = ()
    """The generator's options as the user wrote them, for a case to record."""
    generator: str = field(default_factory=_generator)
    """These versions decide the programs too."""
    seeds: Seeds | None = None
    max_ops: int = MOST_OPS
    """In a mutant."""

    def require_same_generator(self) -> None:
        if (here := _generator()) != self.generator:
            raise HostError(
                f"{platform.node()} has {here} and the campaign has {self.generator}, "
                "so a seed could give each other programs; install the same on every host"
            )

    @property
    def indexes(self) -> range:
        this, shards = self.shard
        return range(
            this - 1, PROGRAMS_PER_SEED if self.programs is None else self.programs, shards
        )

    def draw(self, index: int, options: Options) -> StreamCase:
        """`options` are the stream's own, narrowed to a cell."""
        if self.seeds:
            parents = self.seeds.parents(options.subset, self.max_ops)
            if mutant := parents.draw(self.seed, index, options.subset, self.max_ops):
                drawn, names = mutant
                return StreamCase(*drawn, names)
        return StreamCase(*draw_case(self.seed, index, options))

    def trial_seed(self, index: int) -> int:
        return self.seed * PROGRAMS_PER_SEED + index


@dataclass(frozen=True)
class Plan:
    rig: Rig
    stream: Stream
    corpus: Path = Path("corpora")
    seconds: float | None = None
    schedule: Literal["all", "fair"] = "all"
    reduce_seconds: float = DEFAULT_SECONDS
    """For one case."""
    reduce_share: float = 0.5
    """Of the workers' time, while programs remain."""
    max_pending: int = 200
    scheduler: str | None = None
    guide: bool = False

    def guides(self, backend: AnyBackend) -> bool:
        """Whether what the campaign has seen may decide what the backend runs next."""
        return self.guide or backend.explores

    def origin(self, index: int, backend: AnyBackend, drawn: StreamCase) -> dict[str, Any]:
        """Enough to draw a program again."""
        stream, options = self.stream, ["-b", backend.label, *self.stream.arguments]
        origin = {"seed": stream.seed, "index": index, "options": options}
        if stream.seeds and drawn.parents:
            origin |= {"mutant_of": list(drawn.parents), "digest": stream.seeds.digest}
        return origin


def _language_of(cell: Cell) -> Subset:
    features = set(cell.backend.accepts).intersection(*(p.accepts for p in cell.pipeline.passes))
    return cell.backend.takes & Subset.with_features(features)


def generator_options(options: Options, cells: Sequence[Cell]) -> list[Options]:
    """For each cell, narrowed to what its backend takes. Equal options give equal programs.

    Raises UserError if nothing is left for one.
    """
    narrowed = [options.within(_language_of(cell)) for cell in cells]
    for own, cell in dict(zip(narrowed, cells, strict=True)).items():
        try:
            own.check()
        except UserError as error:
            raise UserError(f"for {cell.backend.label}, {error}") from None
    return narrowed
