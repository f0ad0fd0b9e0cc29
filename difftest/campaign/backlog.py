"""The failures that wait for study, and their files in `pending/`."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from difftest.campaign.plan import Plan
from difftest.campaign.summary import Summary
from difftest.campaign.work import NOT_REDUCED, Report, Suspect
from difftest.corpus import store
from difftest.corpus.record import RecordedCell
from difftest.engine.cells import Cell
from difftest.engine.verdict import Verdict
from difftest.errors import InputError
from difftest.ir.reader import read_file
from difftest.triage.signature import Symptom


def _leftovers(paths: Sequence[Path], cells: Sequence[Cell]) -> Iterator[Suspect]:
    """What earlier campaigns left unreduced in just these cells. An edited file is the user's."""
    for path in paths:
        try:
            (file, record, seed), *_ = store.load_entries([path])
        except InputError:
            continue
        saved = store.Draft(path.stem.rpartition("-")[0], read_file(path))
        if not record or record.details.get("pending") != NOT_REDUCED or saved.name != path.name:
            continue
        for number, cell in enumerate(cells):
            if RecordedCell.of(cell, seed) == record.cell:
                origin, verdict = record.details.get("origin"), Verdict(record.kind, record.message)
                yield Suspect(number, file.case, seed, origin, verdict, 1, range(0), saved)


class Backlog:
    """Failures queue by backend and symptom, and the queue that has had the least time goes next.

    So a flood of one symptom neither starves the others nor takes their room. Wrong values go
    first, and what earlier campaigns left goes last.
    """

    def __init__(self, plan: Plan, cells: Sequence[Cell], summary: Summary) -> None:
        self.folder, self.summary = plan.corpus / store.PENDING, summary
        earlier = sorted(self.folder.glob("*.mlir"))
        self.room = plan.max_pending - len(earlier)
        self._leftovers = _leftovers(earlier, cells)
        self._queues: dict[tuple[str, Symptom], deque[Suspect]] = {}
        self._seconds: Counter[tuple[str, Symptom]] = Counter()
        self._most = max(plan.max_pending, 1)

    def __len__(self) -> int:
        return sum(map(len, self._queues.values()))

    def _key(self, suspect: Suspect) -> tuple[str, Symptom]:
        return self.summary.cells[suspect.cell].backend, Symptom.of(suspect.verdict)

    def add(self, suspect: Suspect) -> None:
        self._queues.setdefault(self._key(suspect), deque()).append(suspect)
        if len(self) > self._most:
            evicted = max(self._queues.values(), key=len).pop()
            self.summary.unsaved += 1
            self._remove(evicted.unreduced)
            if evicted is suspect:
                return
        self._save(suspect.unreduced)

    def take(self) -> Suspect | None:
        if not self:
            return next(self._leftovers, None)
        waiting = (key for key, queue in self._queues.items() if queue)
        key = min(waiting, key=lambda key: (self._seconds[key], key[1].kind != "mismatch"))
        self._seconds[key] += 1  # So that the next free lane takes another symptom.
        return self._queues[key].popleft()

    def settle(self, suspect: Suspect, report: Report) -> None:
        """Call this only once what the study found is filed."""
        self._seconds[self._key(suspect)] += round(report.seconds)
        if report.out_of_time:
            self.abandon(suspect)
            return
        self._remove(suspect.unreduced)
        if not suspect.batch:
            (self.folder / suspect.unreduced.name).unlink(missing_ok=True)
            self.room += 1
        if report.unstable and self._save(report.unstable):
            if suspect.verdict.kind == "timeout":
                self.summary.slow.append(self.folder / report.unstable.name)
        elif report.unstable:
            self.summary.unsaved += suspect.verdict.kind != "timeout"

    def abandon(self, suspect: Suspect) -> None:
        if suspect.batch and self.folder / suspect.unreduced.name not in self.summary.pending:
            self.summary.unsaved += 1

    def close(self) -> None:
        for queue in self._queues.values():
            while queue:
                self.abandon(queue.pop())

    def _save(self, case: store.Draft) -> bool:
        if len(self.summary.pending) >= self.room:
            return False
        path = store.save(self.folder, case)
        self.summary.pending += [path] * (path not in self.summary.pending)
        return True

    def _remove(self, case: store.Draft) -> None:
        path = self.folder / case.name
        if path in self.summary.pending:
            path.unlink(missing_ok=True)
            self.summary.pending.remove(path)
