"""Runs case files, each in its recorded cell or in the selected ones."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from random import Random
from typing import NamedTuple

from difftest.campaign.baseline import GatedSession
from difftest.campaign.confirm import STEADY_RUNS
from difftest.campaign.plan import Rig
from difftest.campaign.probe import check_working, require_baselines
from difftest.corpus.store import Entry
from difftest.engine.cells import (
    SOURCE,
    AnyBackend,
    BackendSettings,
    Cell,
    backend_name,
    open_backends,
    pair,
    takes_bin,
    trusted,
    with_bin,
)
from difftest.engine.problem import Problem, ProblemError
from difftest.engine.session import Session, Task
from difftest.engine.trial import Trial
from difftest.engine.verdict import Verdict
from difftest.errors import UserError
from difftest.triage.reduce import Failure
from difftest.triage.symptom import Symptom

_WORTH_A_PROBE = 16
"""A backend that hangs on everything would make each of so many checks wait out the timeout."""


class Check(NamedTuple):
    """One case in one cell."""

    entry: Entry
    cell: Cell
    recorded: bool = False
    bin: str | None = None
    """The folder of tools that stands in for the recorded cell's."""

    @property
    def label(self) -> str:
        record = self.entry.record
        as_filed = record and self.recorded and not self.bin
        return record.cell.label if record and as_filed else self.cell.backend.label


class Result(NamedTuple):
    check: Check
    verdict: Verdict
    flaky: bool = False
    """It passed at first, and failed when it ran again."""
    in_baseline: bool | None = None
    """Whether it fails with the baseline too, if its backend has one."""

    @property
    def fails_as_filed(self) -> bool:
        """Another kind or another assertion is a new way, unless the case names no kind."""
        file, record, _ = self.check.entry
        if not (record and self.check.recorded and "kind" in file.notes):
            return True
        was, now = record.facts(file).symptom, Symptom.of(self.verdict)
        return was == now or (
            was.kind == now.kind and not (was.names_the_fault and now.names_the_fault)
        )

    @property
    def is_known(self) -> bool:
        """Whether its failure needs no action."""
        entry = self.check.entry
        if entry.is_muted or self.in_baseline is not None:
            return entry.is_muted or bool(self.in_baseline)
        # Another build may stop on an open case for reasons of its own.
        return entry.is_open and (bool(self.check.bin) or self.fails_as_filed)

    @property
    def failure(self) -> Failure:
        entry, cell, *_ = self.check
        return Failure(entry.file.case, cell, entry.seed, self.verdict)


class Checked(NamedTuple):
    results: list[Result]
    """A check that a problem stopped has none."""
    problems: list[Problem]


class Skip(NamedTuple):
    entry: Entry
    reason: str


class Planner:
    """Chooses each case's cells, opening each backend once."""

    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.selected = cache(rig.cells)
        self._backend = cache(
            lambda spec: open_backends(with_bin(trusted(spec), rig.bin), rig.settings)[0]
        )

    def recorded(self, entry: Entry) -> Check:
        """Raises UserError if this host cannot run the case's cell."""
        assert entry.record is not None
        cell = entry.record.cell_on(self._backend(entry.record.cell.backend))
        return Check(entry, cell, True, self.rig.bin if takes_bin(cell.backend.resolved) else None)

    def unrecorded(self, entry: Entry) -> list[Check]:
        return _checks(entry, self.selected())

    def overriding(self, entry: Entry, backends: bool, pipelines: bool) -> list[Check]:
        """The recorded cell, with the selected backends or pipelines in place of its own."""
        if entry.record is None or (backends and pipelines):
            return self.unrecorded(entry)
        recorded = entry.record.cell
        if pipelines:
            cells = replace(self.rig, backends=(trusted(recorded.backend),)).cells()
        elif backends and recorded.pipeline != SOURCE.name:
            cells = pair((cell.backend for cell in self.selected()), [recorded.passes_in_order()])
        elif backends:
            return self.unrecorded(entry)
        else:
            return [self.recorded(entry)]
        return _checks(entry, cells)

    def for_replay(self, entries: Iterable[Entry]) -> tuple[list[Check], list[Skip]]:
        checks, skips = [], []
        for entry in entries:
            if entry.record is None:
                checks += self.unrecorded(entry)
                continue
            try:
                checks.append(self.recorded(entry))
            except UserError as error:
                self.require_good_settings(entry)
                skips.append(Skip(entry, str(error)))
        if self.rig.bin:
            checks = [check for check in checks if takes_bin(check.cell.backend.resolved)]
        return checks, skips

    def require_good_settings(self, entry: Entry) -> None:
        """A mistake in the settings must not pass for a cell that this host lacks."""
        assert entry.record is not None
        name = backend_name(entry.record.cell.backend)
        if self.rig.settings.get(name):
            refusal = _refusal(name, self.rig.settings)
            if refusal not in (None, _refusal(name, {})):
                raise UserError(refusal)


def _checks(entry: Entry, cells: Iterable[Cell]) -> list[Check]:
    """A backend that explores makes its draws for the case alone, from the case's seed."""
    return [
        Check(entry, Cell(draw.backend, cell.pipeline))
        for cell in cells
        for draw in cell.draws([entry.file.case.program], Random(f"{entry.seed}/{cell}"))
        if draw.programs
    ]


def _refusal(spec: str, settings: BackendSettings) -> str | None:
    try:
        open_backends(spec, settings)
    except UserError as error:
        return str(error)
    return None


def _settled(session: Session, checks: Sequence[Check]) -> list[Task]:
    entries = {id(check.entry): check.entry for check in checks}
    trials = {key: Trial(entry.file.case, entry.seed) for key, entry in entries.items()}
    tasks = session.plan([(check.cell, trials[id(check.entry)]) for check in checks])
    session.settle(tasks)
    return tasks


def _checked(session: Session, checks: Sequence[Check]) -> Checked:
    """For checks on one backend. Raises ProblemError if none of the verdicts can be trusted."""
    backend = checks[0].cell.backend
    probe_first = len(checks) > _WORTH_A_PROBE and backend.isolated
    if probe_first and (problem := check_working(session, backend).problem):
        raise ProblemError(problem)
    checked = Checked([], [])
    for check, task in zip(checks, _settled(session, checks), strict=True):
        if isinstance(task.outcome, ProblemError):
            checked.problems.append(task.outcome.problem)
        else:
            checked.results.append(Result(check, task.verdict))
    stops = (r.verdict.failed and r.verdict.observed is None for r in checked.results)
    if backend.isolated and any(stops) and (problem := check_working(session, backend).problem):
        if problem.owner != "compiler":
            raise ProblemError(problem)
        checked.problems.append(problem)
    return checked


def _against_baseline(session: GatedSession, results: list[Result]) -> list[Result]:
    failed = [r for r in results if r.verdict.failed and session.gates(r.check.cell.backend)]
    failures = (result.failure for result in failed)
    shared = session.fail_in_baseline(
        [(f.cell, Trial(f.case, f.seed), f.verdict) for f in failures]
    )
    too = dict(zip(map(id, failed), shared, strict=True))
    return [result._replace(in_baseline=too.get(id(result))) for result in results]


def run_on(session: Session, checks: Sequence[Check]) -> list[Result]:
    """For checks on one backend. Raises ProblemError."""
    results, problems = _checked(session, checks)
    if len(results) < len(checks):
        raise ProblemError(problems[0])
    return results


def _run_passing_open_cases_again(session: Session, results: list[Result]) -> None:
    for _ in range(STEADY_RUNS - 1):
        passing = [
            number
            for number, (check, verdict, *_) in enumerate(results)
            if check.entry.is_open and verdict.kind == "ok"
        ]
        if not passing:
            return
        session.refresh(results[0].check.cell.backend)
        again = run_on(session, [results[number].check for number in passing])
        for number, result in zip(passing, again, strict=True):
            results[number] = result._replace(flaky=result.verdict.failed)


def _timeout(rig: Rig, check: Check) -> float:
    """A compile that was too slow for the limit that filed it is not mended by a longer one."""
    record = check.entry.record
    recorded = record.timeout if record and check.recorded and record.kind == "timeout" else None
    return rig.timeout if rig.timeout_is_given else min(rig.timeout, recorded or rig.timeout)


def run_checks(rig: Rig, checks: Sequence[Check], doubt_passes: bool = False) -> Checked:
    """The results in the checks' order. Up to `rig.jobs` workers compile at once.

    With `doubt_passes`, an open case has to pass several times in a row.
    """
    if checks:
        require_baselines(rig, (check.cell.backend for check in checks))
    alike: dict[tuple[AnyBackend, float], list[Check]] = {}
    for check in checks:
        alike.setdefault((check.cell.backend, _timeout(rig, check)), []).append(check)
    size = 4 * rig.batch
    shares = [own[at : at + size] for own in alike.values() for at in range(0, len(own), size)]
    sessions = [replace(rig, timeout=_timeout(rig, share[0])).session() for share in shares]

    def run_share(session: GatedSession, share: list[Check]) -> Checked:
        try:
            with session:
                results, problems = _checked(session, share)
                if doubt_passes:
                    _run_passing_open_cases_again(session, results)
                results = _against_baseline(session, results)
        except ProblemError as error:
            results, problems = [], [error.problem]
        return Checked(results, [p._replace(backend=share[0].label) for p in problems])

    with ThreadPoolExecutor(rig.jobs) as threads:
        try:
            parts = list(threads.map(run_share, sessions, shares))
        finally:
            for session in sessions:
                session.cancel()
    results = {id(result.check): result for part in parts for result in part.results}
    return Checked(
        [results[id(check)] for check in checks if id(check) in results],
        [problem for part in parts for problem in part.problems],
    )
