"""Runs case files, each in its recorded cell or in the selected ones."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from difftest.campaign.plan import Rig
from difftest.corpus.store import Entry
from difftest.engine.cells import SOURCE, AnyBackend, Cell, open_backends, pair, trusted
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.engine.verdict import Verdict
from difftest.errors import UserError
from difftest.triage.reduce import Failure


class Check(NamedTuple):
    """One case in one cell."""

    entry: Entry
    cell: Cell
    recorded: bool = False

    @property
    def label(self) -> str:
        record = self.entry.record
        return record.cell.label if record and self.recorded else self.cell.backend.label


class Result(NamedTuple):
    check: Check
    verdict: Verdict

    @property
    def failure(self) -> Failure:
        entry, cell, _ = self.check
        return Failure(entry.file.case, cell, entry.seed, self.verdict)


class Skip(NamedTuple):
    entry: Entry
    reason: str


class Planner:
    """Chooses each case's cells, opening each backend once."""

    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.selected = cache(rig.cells)
        self._backend = cache(lambda spec: open_backends(trusted(spec), rig.settings)[0])

    def recorded(self, entry: Entry) -> Check:
        """Raises UserError if this host cannot run the case's cell."""
        assert entry.record is not None
        cell = entry.record.cell_on(self._backend(entry.record.cell.backend))
        return Check(entry, cell, recorded=True)

    def unrecorded(self, entry: Entry) -> list[Check]:
        return [Check(entry, cell) for cell in self.selected()]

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
        return [Check(entry, cell) for cell in cells]

    def for_replay(self, entries: Iterable[Entry]) -> tuple[list[Check], list[Skip]]:
        checks, skips = [], []
        for entry in entries:
            if entry.record is None:
                checks += self.unrecorded(entry)
                continue
            try:
                checks.append(self.recorded(entry))
            except UserError as error:
                skips.append(Skip(entry, str(error)))
        return checks, skips


def run_on(session: Session, checks: Sequence[Check]) -> list[Result]:
    entries = {id(check.entry): check.entry for check in checks}
    trials = {key: Trial(entry.file.case, entry.seed) for key, entry in entries.items()}
    verdicts = session.run_pairs([(check.cell, trials[id(check.entry)]) for check in checks])
    return list(map(Result, checks, verdicts))


def run_checks(rig: Rig, checks: Sequence[Check]) -> list[Result]:
    """The results in the checks' order. Up to `rig.jobs` workers compile at once."""
    by_backend: dict[AnyBackend, list[Check]] = {}
    for check in checks:
        by_backend.setdefault(check.cell.backend, []).append(check)
    size = 4 * rig.batch
    shares = [own[at : at + size] for own in by_backend.values() for at in range(0, len(own), size)]
    sessions = [rig.session() for _ in shares]

    def run_share(session: Session, share: list[Check]) -> list[Result]:
        with session:
            return run_on(session, share)

    with ThreadPoolExecutor(rig.jobs) as threads:
        try:
            results = {
                id(r.check): r for share in threads.map(run_share, sessions, shares) for r in share
            }
        finally:
            for session in sessions:
                session.cancel()
    return [results[id(check)] for check in checks]
