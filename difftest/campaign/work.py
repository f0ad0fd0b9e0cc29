"""The two kinds of work that a lane does: run a batch of programs, and study one failure.

A lane is a process with warm workers of its own. It writes nothing: the campaign files what it
returns.
"""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from difftest.campaign.confirm import confirm
from difftest.campaign.plan import Plan, generator_options
from difftest.corpus.casefile import format_case
from difftest.corpus.record import Record
from difftest.corpus.store import Draft, draft
from difftest.engine import cost
from difftest.engine.backend import Blame
from difftest.engine.session import OutOfTimeError
from difftest.engine.trial import Trial
from difftest.engine.verdict import Verdict
from difftest.generate.coverage import Coverage
from difftest.generate.stream import draw_case
from difftest.ir.case import Case
from difftest.triage.finding import investigate
from difftest.triage.recognise import Pattern, named_fault, recognise
from difftest.triage.reduce import Failure
from difftest.triage.signature import Signature, Symptom

NOT_REDUCED = "it is not reduced yet"
_LEAST_SECONDS, _OF_TIME_LEFT = 30.0, 0.25
"""One reduction may take this much of a campaign's remaining time, so that others get a turn."""


@dataclass(frozen=True)
class Suspect:
    """A failure that no known fault explains."""

    cell: int
    case: Case
    seed: int
    origin: Any
    verdict: Verdict
    hits: int
    """How many cells failed in just this way."""
    batch: range
    """The programs that it ran with, if this campaign drew them."""
    unreduced: Draft
    leftover: bool = False
    """An earlier campaign met it, and this one has not yet seen it fail."""


@dataclass(frozen=True)
class Confirmed:
    signature: Signature
    case: Draft
    record: Record
    blame: Blame
    ops: int
    hits: int


@dataclass
class Tally:
    """What a finished batch counted."""

    programs: int = 0
    ops: int = 0
    input_sets: int = 0
    dropped_sets: int = 0
    verdicts: Counter[tuple[int, str]] = field(default_factory=Counter)
    """By cell and kind."""
    unsupported: Counter[str] = field(default_factory=Counter)
    coverage: Coverage = field(default_factory=Coverage)


@dataclass
class Report:
    tally: Tally | None = None
    repeats: Counter[Signature] = field(default_factory=Counter)
    patterns: list[Pattern] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)
    confirmed: Confirmed | None = None
    unstable: Draft | None = None
    """A failure that did not repeat, or repeats only in its batch."""
    repeated: bool = False
    """The suspect failed again by itself, and no known fault explained that."""
    out_of_time: bool = False
    spent: cost.Cost = field(default_factory=cost.Cost)
    seconds: float = 0.0


class Lane:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.cells, self.session = plan, plan.rig.cells(), plan.rig.session()
        self.options = generator_options(plan.stream.options, self.cells)
        self.reported = cost.Cost()

    def batch(
        self, report: Report, patterns: list[Pattern], indexes: range, numbers: Sequence[int]
    ) -> None:
        tally, trials = Tally(len(indexes)), []
        for index in indexes:
            case, dropped = draw_case(self.plan.stream.seed, index, self.options)
            trials.append(Trial(case, self.plan.stream.trial_seed(index)))
            tally.coverage.add(case.program)
            tally.ops += case.program.size
            tally.input_sets += case.sets
            tally.dropped_sets += dropped
        rows = self.session.run([self.cells[number] for number in numbers], trials)
        alike: dict[object, list[tuple[int, int, Verdict]]] = {}
        for number, row in zip(numbers, rows, strict=True):
            for position, verdict in enumerate(row):
                tally.verdicts[number, verdict.kind] += 1
                if verdict.kind == "unsupported":
                    tally.unsupported[verdict.message] += 1
                elif verdict.failed:
                    alike.setdefault((position, _fingerprint(verdict)), []).append(
                        (position, number, verdict)
                    )
        report.tally = tally
        for (position, number, verdict), *others in alike.values():
            trial = trials[position]
            failure = Failure(trial.case, self.cells[number], trial.seed, verdict)
            rest = self._unexplained(report, failure, patterns, 1 + len(others))
            if rest:
                origin = self.plan.origin(indexes[position])
                report.suspects.append(_suspect(rest, origin, number, 1 + len(others), indexes))

    def study(self, report: Report, patterns: list[Pattern], suspect: Suspect) -> None:
        cell, seed = self.cells[suspect.cell], suspect.seed
        self.session.refresh(cell.backend)
        verdict = self.session.verdict(cell, Trial(suspect.case, seed))
        if not verdict.failed:
            report.unstable = self._unrepeated(suspect)
            return
        failure = self._unexplained(
            report, Failure(suspect.case, cell, seed, verdict), patterns, suspect.hits
        )
        if failure is None:
            return
        report.repeated = True
        left = self.session.deadline - time.monotonic()
        turn = min(self.plan.reduce_seconds, max(_LEAST_SECONDS, left * _OF_TIME_LEFT), left)
        finding = investigate(self.session, failure, turn)
        if finding.is_among(patterns):
            report.repeats[finding.signature] += suspect.hits
        elif record := confirm(
            self.plan.rig, finding, self.session.deadline, cell.backend.label, origin=suspect.origin
        ):
            case = finding.failure.case
            report.confirmed = Confirmed(
                finding.signature,
                draft(case, record),
                record,
                finding.blame,
                case.program.size,
                suspect.hits,
            )
        else:
            report.unstable = _pending(
                failure, suspect.origin, "it did not repeat once reduced and saved"
            )
            return
        report.patterns = finding.patterns
        # With this fault cut out, the program may still hold another.
        rest = self._unexplained(Report(), failure, finding.patterns, 0)
        if rest and rest.case.program.size < failure.case.program.size:
            report.suspects.append(_suspect(rest, suspect.origin, suspect.cell, 1, suspect.batch))

    def _unexplained(
        self, report: Report, failure: Failure, patterns: list[Pattern], hits: int
    ) -> Failure | None:
        if failure.verdict.batch:
            return failure
        try:
            signatures, rest = recognise(self.session, failure, patterns)
        except OutOfTimeError:
            named = named_fault(failure, patterns)
            signatures, rest = ([named], None) if named else ([], failure)
        report.repeats.update(dict.fromkeys(signatures, hits))
        return rest

    def _unrepeated(self, suspect: Suspect) -> Draft:
        """Its batch's programs follow as further sections, which `run` compiles together."""
        stream, cell = self.plan.stream, self.cells[suspect.cell]
        failure = Failure(suspect.case, cell, suspect.seed, suspect.verdict)
        if suspect.leftover:
            return _pending(failure, suspect.origin, "it did not repeat in a later campaign")
        first = _pending(failure, suspect.origin, "it failed in its batch, and not alone")
        if suspect.verdict.kind == "timeout":
            return first
        sections = [first.text]
        for index in suspect.batch:
            seed = stream.trial_seed(index)
            if seed != suspect.seed and seed in (suspect.verdict.batch or [seed]):
                case = draw_case(stream.seed, index, self.options).case.only(0, 0)
                cell_note = Record.of(failure._replace(seed=seed)).notes()["cell"]
                sections.append(
                    format_case(case, {"cell": cell_note}, f"Program {index} of that batch.")
                )
        return Draft(first.stem, "// -----\n".join(sections))


def _pending(failure: Failure, origin: Any, why: str) -> Draft:
    return draft(failure.case, Record.of(failure, pending=why, origin=origin))


def _suspect(failure: Failure, origin: Any, cell: int, hits: int, batch: range) -> Suspect:
    verdict, unreduced = replace(failure.verdict, log=""), _pending(failure, origin, NOT_REDUCED)
    return Suspect(cell, failure.case, failure.seed, origin, verdict, hits, batch, unreduced)


def _fingerprint(verdict: Verdict) -> object:
    """Equal for cells that fail one program in the same way, and so by the same fault."""
    values = verdict.observed.values if verdict.observed else ()
    return Symptom.of(verdict), verdict.where, tuple(value.tobytes() for value in values)


_lane: Lane | None = None


def perform(
    plan: Plan, seconds: float, patterns: list[Pattern], work: Suspect | tuple[range, Sequence[int]]
) -> Report:
    """Do one piece of work in this process's lane, giving up after `seconds`."""
    global _lane
    report, start = Report(), time.monotonic()
    _lane = _lane or Lane(plan)
    _lane.session.deadline = start + seconds
    try:
        if isinstance(work, Suspect):
            _lane.study(report, patterns, work)
        else:
            _lane.batch(report, patterns, *work)
    except OutOfTimeError:
        report.out_of_time = True
    now = cost.spent()
    report.spent, _lane.reported = now.since(_lane.reported), now
    report.seconds = time.monotonic() - start
    return report
