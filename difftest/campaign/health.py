"""Which backends are fit for work, which are stopped, and the problems to tell of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import Literal

from difftest.campaign.summary import Summary
from difftest.campaign.work import Batch, Checkup, Report, Tally
from difftest.engine.problem import Problem

_FIRST_PAUSE, _LONGEST_PAUSE = 2.0, 600.0
_LAST_HOPE = 8.0
"""A campaign with nothing to do waits no longer for a backend that has never worked."""
_ENOUGH_PROGRAMS, _NEARLY_ALL = 12, 0.95


@dataclass
class _Backend:
    state: Literal["working", "doubted", "stopped"] = "working"
    checkup_at: float = inf
    pause: float = 0.0
    vetted: bool = False
    runs_trivial_programs: bool = True
    stalled_in_checkup: bool = False
    """One stall can be a busy host's. This is a second, on a trivial program."""
    programs: int = 0
    """These three count from the last time that they were judged."""
    runs: int = 0
    failures: int = 0


class Health:
    """Times are seconds from the campaign's start."""

    def __init__(self, summary: Summary) -> None:
        self._summary = summary
        self._backends = {cell.backend: _Backend() for cell in summary.cells}
        self.vector_limits: dict[str, int] = {}
        self._vector_problems: dict[str, Problem] = {}

    @property
    def held(self) -> set[str]:
        return {label for label, backend in self._backends.items() if backend.state != "working"}

    @property
    def vetted(self) -> frozenset[str]:
        return frozenset(label for label, backend in self._backends.items() if backend.vetted)

    def is_stopped(self, label: str) -> bool:
        return self._backends[label].state == "stopped"

    def fails_on_programs(self, label: str) -> bool:
        """Whether it was stopped for its verdicts, and not for its probes or its host."""
        return self.is_stopped(label) and self._backends[label].runs_trivial_programs

    def take_checkup(self, now: float, only_urgent: bool) -> Checkup | None:
        """One for a doubted backend is urgent. The others give a backend another chance."""
        for label, backend in self._backends.items():
            if backend.checkup_at <= now and (backend.state == "doubted" or not only_urgent):
                backend.checkup_at = inf
                return Checkup(label)
        return None

    def worth_waiting_for(self) -> bool:
        return any(
            backend.state == "stopped"
            and (backend.pause < _LAST_HOPE or self._summary.count(label, "ok"))
            for label, backend in self._backends.items()
        )

    def after_work(self, report: Report, now: float) -> None:
        """For a batch or an investigation."""
        for problem in report.problems:
            if problem.owner != "compiler":  # That is for a checkup to say.
                self._summary.add_problem(problem)
            if problem.owner == "host":
                self._backends[problem.backend].runs_trivial_programs = False
                self._stop(problem.backend, now)
        for backend in (self._backends[label] for label in report.doubted):
            if backend.state == "working":
                backend.state, backend.checkup_at = "doubted", now

    def after_batch(self, batch: Batch, tally: Tally, now: float) -> None:
        labels = [cell.backend for cell in self._summary.cells]
        for label in dict.fromkeys(labels[number] for number in batch.cells):
            own = [number for number in batch.cells if labels[number] == label]
            runs = [_runs(tally, number) for number in own]
            backend = self._backends[label]
            backend.programs, backend.runs = backend.programs + max(runs), backend.runs + sum(runs)
            backend.failures += sum(runs) - sum(tally.verdicts[number, "ok"] for number in own)
            if backend.programs < _ENOUGH_PROGRAMS:
                continue
            if backend.failures >= _NEARLY_ALL * backend.runs:
                self._stop(label, now)
                if cause := tally.last_failure.get(label):
                    message = f"it fails nearly every program ({cause}), so it was stopped"
                    self._summary.add_problem(Problem(label, "compiler", message))
            elif backend.state == "working":
                backend.pause = 0.0
            backend.programs = backend.runs = backend.failures = 0

    def after_checkup(self, label: str, report: Report, now: float) -> bool:
        """Says whether it found a new limit on vectors."""
        backend, bits = self._backends[label], report.vector_bits
        backend.stalled_in_checkup = label in report.doubted
        if report.unfinished and not report.problems:
            return False
        if report.problems and not bits:
            self._summary.add_problem(report.problems[0])
            backend.state, backend.runs_trivial_programs = "doubted", False
            self._stop(label, now, 2 * report.seconds)
            return False
        backend.state, backend.vetted, backend.runs_trivial_programs = "working", True, True
        earlier = self.vector_limits.pop(label, None)
        if bits:
            self.vector_limits[label], backend.checkup_at = bits, now + _LONGEST_PAUSE
            if label not in self._vector_problems:
                self._vector_problems[label] = report.problems[0]
                self._summary.problems.append(report.problems[0])
        return bits not in (None, earlier)

    def after_probe_case(self, label: str, known: bool, disproved: bool) -> None:
        """The investigation of the case that stands for wide vectors has ended."""
        problems, problem = self._summary.problems, self._vector_problems.get(label)
        if problem is None or problem not in problems:
            return
        if disproved:
            problems.remove(self._vector_problems.pop(label))
            self.vector_limits.pop(label, None)
        elif known:
            problems[problems.index(problem)] = problem._replace(known=True)

    def _stop(self, label: str, now: float, at_least: float = 0.0) -> None:
        backend = self._backends[label]
        if backend.state != "stopped":
            backend.pause = min(max(2 * backend.pause, _FIRST_PAUSE, at_least), _LONGEST_PAUSE)
            backend.state, backend.checkup_at = "stopped", now + backend.pause

    def close(self, long_stalled: Sequence[str]) -> None:
        """A backend that checked nothing, or is still stalled, is a problem too."""
        summary, backends = self._summary, self._backends.items()
        stalled = {*long_stalled, *(label for label, one in backends if one.stalled_in_checkup)}
        for problem in self._unchecked(stalled):
            if not any(
                said.backend == problem.backend and not said.known for said in summary.problems
            ):
                summary.problems.append(problem)
        for number, problem in enumerate(summary.problems):
            label = problem.backend
            if problem.owner == "compiler" and label not in stalled:
                explained = summary.count(label, "ok") and summary.failures(label)
                if explained and not summary.has_news(label):
                    summary.problems[number] = problem._replace(known=True)

    def _unchecked(self, stalled: set[str]) -> Iterator[Problem]:
        summary = self._summary
        for label in self._backends:
            checked = summary.count(label, "ok")
            if label in stalled:
                cause = "it stalled, and the time ran out before --timeout could judge it"
                yield Problem(label, "compiler", f"{cause}; raise --time or lower --timeout")
            elif not checked and summary.failures(label):
                yield Problem(label, "compiler", "it failed every program that it took")
            elif not checked:
                yield summary.took_no_program(label)


def _runs(tally: Tally, cell: int) -> int:
    taken = (n for (at, kind), n in tally.verdicts.items() if at == cell and kind != "unsupported")
    return sum(taken) + tally.raised[cell]
