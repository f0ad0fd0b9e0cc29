"""A runner is a process that does a campaign's work, with warm workers of its own.

It writes nothing: the campaign files what it reports.
"""

import time
from collections.abc import Mapping
from functools import cache

from difftest.campaign import probe
from difftest.campaign.plan import Plan, generator_options
from difftest.campaign.work import Checkup, Knowledge, Report, Suspect, pending
from difftest.engine.cells import AnyBackend, Cell
from difftest.engine.problem import ProblemError
from difftest.engine.session import OutOfTimeError
from difftest.triage.recognise import Pattern, named_fault, recognise
from difftest.triage.reduce import Failure

_SPARE_WORKERS = 6
"""Beside one for each backend and its baseline. Drawn backends have no end of neighbours."""


@cache
def narrowed(backend: AnyBackend, bits: int | None) -> AnyBackend:
    """The backend itself, if it has no way to avoid vectors of that size."""
    return (backend.with_vectors_below(bits) if bits else None) or backend


class Runner:
    def __init__(self, plan: Plan) -> None:
        plan.stream.require_same_generator()
        self.plan, self._opened, self.session = plan, plan.rig.cells(), plan.rig.session()
        self.confirming = plan.rig.session()
        """It is kept, since starting a supervisor costs as much as all of a confirmation's runs."""
        self.cells, self.knowledge = self._opened, Knowledge()
        self.options = generator_options(plan.stream.options, self.cells)
        """For each cell."""
        self.vector_limits: Mapping[str, int] = {}
        self.probed: set[str] = set()
        """The backends that have looked sound in this runner."""

    def begin(self, knowledge: Knowledge, seconds: float) -> None:
        self.knowledge, session = knowledge, self.session
        session.deadline, session.overdue = time.monotonic() + seconds, ()
        session.timings = knowledge.timings.joined(session.timings)
        session.keep_workers(2 * len({cell.backend for cell in self._opened}) + _SPARE_WORKERS)
        self.limit_vectors(knowledge.vector_limits)

    def limit_vectors(self, limits: Mapping[str, int]) -> None:
        self.vector_limits = limits
        self.cells = [
            Cell(narrowed(backend, limits.get(backend.label)), pipeline)
            for backend, pipeline in self._opened
        ]
        self.session.vector_limits = {
            backend: limits[backend.label] for backend, _ in self._opened if backend.label in limits
        }

    def unexplained(
        self, report: Report, failure: Failure, hits: int, patterns: list[Pattern] | None = None
    ) -> Failure | None:
        """What still fails without the known faults, whose hits are counted in the report."""
        if failure.verdict.batch:
            return failure
        patterns = self.knowledge.patterns if patterns is None else patterns
        try:
            faults, rest = recognise(self.session, failure, patterns)
        except (OutOfTimeError, ProblemError):
            named = named_fault(failure, patterns)
            faults, rest = ([named], None) if named else ([], failure)
        report.repeats.update(dict.fromkeys(faults, hits))
        return rest

    def check_up(self, report: Report, checkup: Checkup) -> None:
        self.limit_vectors({})
        cells = [cell for cell in self.cells if cell.backend.label == checkup.backend]
        self.session.refresh(cells[0].backend)
        try:
            problem, failure, report.vector_bits = probe.diagnose(self.session, cells)
        except OutOfTimeError:
            if self.session.overdue:
                report.doubted.add(checkup.backend)
            raise
        report.problems += [problem] if problem else []
        if failure and report.vector_bits:
            number = self.cells.index(failure.cell)
            report.suspects.append(Suspect.of(failure, number, probe.ORIGIN, is_probe=True))
        elif failure:
            report.unstable = pending(failure, probe.ORIGIN, "its backend fails every program")
