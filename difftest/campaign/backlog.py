"""The failures that wait for study, and their files in `pending/`."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import replace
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


def _leftover(path: Path, cells: Sequence[Cell]) -> Suspect | None:
    """If a campaign left it unreduced in one of these cells. An edited file is the user's."""
    try:
        saved = store.Draft(path.stem.rpartition("-")[0], read_file(path))
        if saved.name != path.name:
            return None
        file, record, seed = store.load_entries([path])[0]
    except InputError:
        return None
    recorded = [RecordedCell.of(cell, seed) for cell in cells]
    if not record or record.details.get("pending") != NOT_REDUCED or record.cell not in recorded:
        return None
    number, verdict = recorded.index(record.cell), Verdict(record.kind, record.message)
    origin = record.details.get("origin")
    return Suspect(number, file.case, seed, origin, verdict, 1, range(0), saved, leftover=True)


class Backlog:
    """Failures queue by backend and symptom, and the queue that has had the least time goes next.

    So a flood of one symptom neither starves the others nor takes their room. Wrong values go
    first. The summary lists only the files of failures that this campaign has seen.
    """

    def __init__(self, plan: Plan, cells: Sequence[Cell], summary: Summary) -> None:
        self.folder, self.cells, self.summary = plan.corpus / store.PENDING, cells, summary
        self._max_files = plan.max_pending
        self._earlier = set(self.folder.glob("*.mlir"))
        self._untaken = iter(sorted(self._earlier))
        self._files = set(self._earlier)
        self._queues: dict[tuple[str, Symptom], deque[Suspect]] = {}
        self._seconds: Counter[tuple[str, Symptom]] = Counter()

    def __len__(self) -> int:
        return sum(map(len, self._queues.values()))

    def _key(self, suspect: Suspect) -> tuple[str, Symptom]:
        return self.summary.cells[suspect.cell].backend, Symptom.of(suspect.verdict)

    def add(self, suspect: Suspect) -> None:
        self._queues.setdefault(self._key(suspect), deque()).append(suspect)
        if len(self) > max(self._max_files, 1):
            evicted = max(self._queues.values(), key=len).pop()
            if self.folder / evicted.unreduced.name in self._earlier:
                self.abandon(evicted)
            else:
                self.summary.unsaved += 1
                self._remove(evicted.unreduced)
            if evicted is suspect:
                return
        self._save(suspect.unreduced)

    def take(self) -> Suspect | None:
        if not self:
            return None
        waiting = (key for key, queue in self._queues.items() if queue)
        key = min(waiting, key=lambda key: (self._seconds[key], key[1].kind != "mismatch"))
        self._seconds[key] += 1  # So that the next free lane takes another symptom.
        return self._queues[key].popleft()

    def take_leftover(self) -> Suspect | None:
        unmet = (path for path in self._untaken if path not in self.summary.pending)
        return next(filter(None, (_leftover(path, self.cells) for path in unmet)), None)

    def settle(self, suspect: Suspect, report: Report) -> None:
        """Call this only once what the study found is filed."""
        self._seconds[self._key(suspect)] += round(report.seconds)
        seen = report.repeated or not suspect.leftover
        if report.out_of_time:
            self.abandon(replace(suspect, leftover=not seen))
            return
        # What is still unexplained takes the file's place, however full the folder is.
        heir = report.unstable or next((rest.unreduced for rest in report.suspects), None)
        if heir and self.folder / suspect.unreduced.name in self._files:
            self._files.add(store.save(self.folder, heir))
        self._remove(suspect.unreduced)
        for rest in report.suspects:
            self.add(rest)
        if report.unstable and seen:
            slow = suspect.verdict.kind == "timeout" and not report.repeated
            if not self._save(report.unstable):
                self.summary.unsaved += not slow
            elif slow:
                self.summary.slow.append(self.folder / report.unstable.name)

    def abandon(self, suspect: Suspect) -> None:
        if not suspect.leftover and not self._save(suspect.unreduced):
            self.summary.unsaved += 1

    def close(self) -> None:
        for queue in self._queues.values():
            while queue:
                self.abandon(queue.popleft())

    def _save(self, case: store.Draft) -> bool:
        path = self.folder / case.name
        if path not in self._files and len(self._files) >= self._max_files:
            return False
        self._files.add(store.save(self.folder, case))
        self.summary.pending += [path] * (path not in self.summary.pending)
        return True

    def _remove(self, case: store.Draft) -> None:
        path = self.folder / case.name
        if path in self._files:
            path.unlink(missing_ok=True)
            self._files.remove(path)
        if path in self.summary.pending:
            self.summary.pending.remove(path)
