"""What a campaign has counted and found so far."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from difftest.campaign.baseline import Excused
from difftest.campaign.plan import Stream
from difftest.campaign.work import Tally
from difftest.corpus.record import Presence, Record
from difftest.engine.backend import Blame
from difftest.engine.cells import Cell
from difftest.engine.cost import Cost
from difftest.engine.problem import Problem
from difftest.engine.verdict import KINDS
from difftest.ir.subset import Subset

FAILURES = tuple(kind for kind in KINDS if kind not in ("ok", "unsupported"))


@dataclass
class CellCount:
    backend: str
    pipeline: str
    resolved: str
    compile_only: bool
    verdicts: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(KINDS, 0)))
    runs: int = 0
    """A backend that explores may run a program several times."""
    left_out: int = 0
    """Programs that a guided campaign did not run here."""

    @property
    def programs(self) -> int:
        return self.verdicts.total()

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
    stream: Stream | None = None
    language: Subset | None = None
    """What the generator could make, if programs were generated."""
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    seconds: float = 0.0
    programs: int = 0
    """The most that any one cell gave a verdict on."""
    unfinished: int = 0
    """Programs that were handed out, and that at least one cell gave no verdict on."""
    tally: Tally = field(default_factory=Tally)
    findings: list[Sighting] = field(default_factory=list)
    avoided: Counter[Path] = field(default_factory=Counter)
    """By known case: the runs that were left out for looking like it."""
    pending: list[Path] = field(default_factory=list)
    unsaved: int = 0
    """Failures that `pending/` had no room for."""
    slow: list[Path] = field(default_factory=list)
    """Of `pending`, timeouts that did not repeat or were not judged. A busy host gives those."""
    spent: Cost = field(default_factory=Cost)
    errors: list[str] = field(default_factory=list)
    """Faults in the harness itself."""
    now_passing: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    """Cases whose cell this host cannot run, with the reason."""
    in_baseline: Counter[Excused] = field(default_factory=Counter)
    """Failures that are not the patch's."""
    builds: dict[str, dict[str, Presence]] = field(default_factory=dict)
    """By case, then by the folder of a build."""
    interrupted: bool = False
    problems: list[Problem] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    """The corpus's damaged files, each with the place and the cause."""

    @property
    def unexplained(self) -> int:
        return self.unsaved + len(set(self.pending) - set(self.slow))

    @property
    def needs_action(self) -> bool:
        """Whether a compiler has done something that the corpus does not know."""
        problems = (p for p in self.problems if p.owner == "compiler" and not p.known)
        return bool(self.unexplained) or any(f.new for f in self.findings) or any(problems)

    def has_news(self, backend: str) -> bool:
        new = (finding for finding in self.findings if finding.new)
        return bool(self.unexplained) or any(f.record.cell.label == backend for f in new)

    def count(self, backend: str, kind: str) -> int:
        return sum(cell.verdicts[kind] for cell in self.cells if cell.backend == backend)

    def failures(self, backend: str) -> int:
        return sum(self.count(backend, kind) for kind in FAILURES)

    def has_problem(self, backend: str) -> bool:
        return any(problem.backend == backend for problem in self.problems)

    def add_problem(self, problem: Problem) -> None:
        """Each is said once, however often it comes back."""
        if all(said[:2] != problem[:2] or said.known for said in self.problems):
            self.problems.append(problem)

    def took_no_program(self, backend: str) -> Problem:
        cause = (
            "every program was unsupported; choose other programs or another backend"
            if self.count(backend, "unsupported")
            else "the time ran out first; raise --time"
        )
        return Problem(backend, "host", f"it checked no program: {cause}")

    def add(self, tally: Tally) -> None:
        total = self.tally
        total.programs += tally.programs
        total.mutants += tally.mutants
        total.ops += tally.ops
        total.input_sets += tally.input_sets
        total.dropped_sets += tally.dropped_sets
        total.coverage.merge(tally.coverage)
        total.unsupported.update(tally.unsupported)
        for (number, kind), count in tally.verdicts.items():
            self.cells[number].verdicts[kind] += count
        for number, cell in enumerate(self.cells):
            cell.runs += tally.runs[number]
            cell.left_out += tally.left_out[number]
        self.programs = max(cell.programs for cell in self.cells)
