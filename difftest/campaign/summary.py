"""What a campaign has counted and found so far."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from difftest.campaign.work import Tally
from difftest.corpus.record import Record
from difftest.engine.backend import Blame
from difftest.engine.cells import Cell
from difftest.engine.cost import Cost
from difftest.engine.verdict import KINDS
from difftest.generate.options import Options


@dataclass
class CellCount:
    backend: str
    pipeline: str
    resolved: str
    compile_only: bool
    verdicts: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(KINDS, 0)))

    @staticmethod
    def of(cell: Cell) -> "CellCount":
        backend = cell.backend
        return CellCount(backend.label, cell.pipeline.name, backend.resolved, backend.compile_only)


@dataclass
class Sighting:
    """One fault, and how often it was met."""

    path: Path
    record: Record
    ops: int
    new: bool
    hits: int = 0
    seconds: float = 0.0
    """From the start until it was first met."""
    blame: Blame | None = None


@dataclass
class Summary:
    cells: list[CellCount]
    seed: int | None = None
    options: Options | None = None
    """The generator's, if programs were generated."""
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    seconds: float = 0.0
    programs: int = 0
    """Distinct ones. With a fair schedule, `tally` counts a program once for each of its cells."""
    unfinished: int = 0
    """Programs of batches that were cut short, which have no verdicts."""
    tally: Tally = field(default_factory=Tally)
    findings: list[Sighting] = field(default_factory=list)
    pending: list[Path] = field(default_factory=list)
    unsaved: int = 0
    """Failures that `pending/` had no room for."""
    slow: list[Path] = field(default_factory=list)
    """Of `pending`, timeouts that did not repeat. A busy host gives those."""
    spent: Cost = field(default_factory=Cost)
    errors: list[str] = field(default_factory=list)
    """Faults in the harness itself."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Cases whose cell this host cannot run, with the reason."""
    interrupted: bool = False

    @property
    def needs_action(self) -> bool:
        unexplained = self.unsaved or set(self.pending) - set(self.slow)
        return bool(unexplained) or any(finding.new for finding in self.findings)

    def add(self, tally: Tally) -> None:
        total = self.tally
        total.programs += tally.programs
        total.ops += tally.ops
        total.input_sets += tally.input_sets
        total.dropped_sets += tally.dropped_sets
        total.coverage.merge(tally.coverage)
        total.unsupported.update(tally.unsupported)
        for (number, kind), count in tally.verdicts.items():
            self.cells[number].verdicts[kind] += count
