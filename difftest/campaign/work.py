"""The kinds of work that a campaign gives its runners, and the report that comes back."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from difftest.campaign.baseline import Excused
from difftest.campaign.steering import Likeness, Odds
from difftest.corpus.record import Record
from difftest.corpus.store import CaseText, case_text
from difftest.engine import cost
from difftest.engine.backend import Blame
from difftest.engine.cells import AnyBackend
from difftest.engine.problem import Problem
from difftest.engine.timings import Timings
from difftest.engine.verdict import Verdict
from difftest.generate.coverage import Coverage
from difftest.ir.case import Case
from difftest.kit.diagnostics import headline
from difftest.triage.fingerprint import Fingerprint
from difftest.triage.recognise import Pattern
from difftest.triage.reduce import Failure

NOT_REDUCED = "it is not reduced yet"
"""The case format fixes this value of the note `pending`, so it may not be reworded."""


class Batch(NamedTuple):
    """Programs to run, by their index, and the cells to run them in, which share their stream."""

    indexes: Sequence[int]
    cells: tuple[int, ...]
    aside: bool = False
    """The cells are left behind, so nobody waits while their hangs are judged."""
    fresh: bool = True
    """No cell has been given these programs before."""


class Checkup(NamedTuple):
    """Probes of a backend that is in doubt, with `--timeout` as the judge."""

    backend: str


@dataclass(frozen=True)
class Suspect:
    """A failure that no known fault explains, to be investigated."""

    cell: int
    case: Case
    seed: int
    origin: Any
    verdict: Verdict
    hits: int
    """How many cells failed in just this way."""
    batch: Sequence[int]
    """The programs that it ran with, if this campaign drew them."""
    unreduced: CaseText
    leftover: bool = False
    """An earlier campaign met it, and this one has not yet seen it fail."""
    vector_bits: int | None = None
    """The size of vectors that were kept from its backend."""
    is_probe: bool = False
    """It stands for all wide vectors, and is filed as it is."""
    drawn: AnyBackend | None = None
    """What it failed in, if its cell's backend explores."""

    @property
    def waits(self) -> bool:
        """Whether each run of it is a wait for a timeout."""
        return self.verdict.kind == "timeout"

    @staticmethod
    def of(failure: Failure, cell: int, origin: Any, **fields: Any) -> "Suspect":
        verdict, unreduced = replace(failure.verdict, log=""), pending(failure, origin, NOT_REDUCED)
        fields = {"hits": 1, "batch": (), **fields}
        return Suspect(
            cell, failure.case, failure.seed, origin, verdict, unreduced=unreduced, **fields
        )


Work = Batch | Checkup | Suspect


def pending(failure: Failure, origin: Any, why: str) -> CaseText:
    """The case's file for `pending/`."""
    return case_text(failure.case, Record.of(failure, pending=why, origin=origin))


@dataclass(frozen=True)
class Knowledge:
    """What the campaign has learned so far, which goes to a runner with each piece of work."""

    patterns: list[Pattern] = field(default_factory=list)
    timings: Timings = field(default_factory=Timings)
    vetted: frozenset[str] = frozenset()
    """The backends that have passed a checkup."""
    vector_limits: Mapping[str, int] = field(default_factory=dict)
    chances: dict[Likeness, float] = field(default_factory=dict)
    """That a run which looks like a known fault goes through."""
    defers_hangs: bool = False
    """Whether an explorer's suspected hangs are saved for a later campaign to judge."""


@dataclass(frozen=True)
class Confirmed:
    fingerprint: Fingerprint
    case: CaseText
    record: Record
    blame: Blame
    ops: int
    hits: int


@dataclass
class Tally:
    """What a batch counted."""

    programs: int = 0
    mutants: int = 0
    """Of the programs, those that grew from the user's seeds."""
    ops: int = 0
    input_sets: int = 0
    dropped_sets: int = 0
    verdicts: Counter[tuple[int, str]] = field(default_factory=Counter)
    """By cell and kind. A program that ran in several draws has the worst of its verdicts."""
    runs: Counter[int] = field(default_factory=Counter)
    """By cell: the verdicts of all draws."""
    left_out: Counter[int] = field(default_factory=Counter)
    """By cell: the programs that no draw took, or whose every run was avoided."""
    avoided: Counter[Fingerprint] = field(default_factory=Counter)
    """The runs that were left out for looking like a known fault."""
    raised: Counter[int] = field(default_factory=Counter)
    """By cell: the programs on which the backend's own code failed."""
    last_failure: dict[str, str] = field(default_factory=dict)
    """By backend, in brief."""
    unsupported: Counter[str] = field(default_factory=Counter)
    coverage: Coverage = field(default_factory=Coverage)


@dataclass
class Report:
    tally: Tally | None = None
    unrun: dict[int, list[int]] = field(default_factory=dict)
    """By cell: the batch's programs that it has yet to give a verdict on."""
    stalled: set[int] = field(default_factory=set)
    """Cells that hung, or crashed so often that the others would have waited."""
    doubted: set[str] = field(default_factory=set)
    """Backends that need a checkup, or another one."""
    problems: list[Problem] = field(default_factory=list)
    vector_bits: int | None = None
    """From a checkup: the size of vectors from which the backend fails."""
    repeats: Counter[Fingerprint] = field(default_factory=Counter)
    odds: Odds = field(default_factory=Odds)
    in_baseline: Counter[Excused] = field(default_factory=Counter)
    """Failures that are not the patch's."""
    patterns: list[Pattern] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)
    confirmed: Confirmed | None = None
    unstable: CaseText | None = None
    """A failure that is not fit to file: it comes and goes, or needs its batch."""
    overdue: list[CaseText] = field(default_factory=list)
    """Suspected hangs that the time limit kept from being judged."""
    repeated: bool = False
    """The suspect failed again by itself, and no known fault explained that."""
    unfinished: bool = False
    """The time ran out, or a problem stopped the work."""
    timings: Timings = field(default_factory=Timings)
    spent: cost.Cost = field(default_factory=cost.Cost)
    seconds: float = 0.0

    def excuse(self, failure: Failure, hits: int, flaky: bool = False) -> None:
        label, verdict = failure.cell.backend.label, failure.verdict
        self.in_baseline[Excused(label, verdict.kind, headline(verdict.message), flaky)] += hits
