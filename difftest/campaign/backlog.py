"""The failures that wait to be investigated, and their files in `pending/`."""

from collections import Counter, deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from difftest.campaign.plan import Plan
from difftest.campaign.probe import ORIGIN
from difftest.campaign.runner import narrowed
from difftest.campaign.summary import Summary
from difftest.campaign.work import NOT_REDUCED, Report, Suspect
from difftest.corpus import store
from difftest.corpus.record import RecordedCell
from difftest.engine.cells import BackendSettings, Cell, open_backends, trusted
from difftest.engine.verdict import Verdict
from difftest.errors import InputError, UserError
from difftest.ir.reader import read_file
from difftest.triage.symptom import Symptom

_WRONG_VALUE_WEIGHT = 4
"""Each crash has a message and a queue of its own, while many faults share a wrong value's."""


def _leftover(
    path: Path, cells: Sequence[Cell], vector_limits: Mapping[str, int], settings: BackendSettings
) -> Suspect | None:
    """If a campaign left it unreduced in one of these cells. An edited file is the user's."""
    try:
        saved = store.CaseText(path.stem.rpartition("-")[0], read_file(path))
        if saved.name != path.name:
            return None
        file, record, seed = store.load_entries([path])[0]
    except InputError:
        return None
    if not record or record.details.get("pending") != NOT_REDUCED:
        return None
    verdict, origin = Verdict(record.kind, record.message), record.details.get("origin")
    for number, (backend, pipeline) in enumerate(cells):
        found = Suspect(number, file.case, seed, origin, verdict, 1, (), saved, leftover=True)
        if backend.explores and str(record.cell) == str(cells[number]):
            try:
                drawn = open_backends(trusted(record.cell.backend, backend.label), settings)[0]
            except UserError:
                return None
            drawn.label = backend.label
            return replace(found, drawn=drawn)
        for bits in (None, vector_limits.get(backend.label)):
            cell = RecordedCell.of(Cell(narrowed(backend, bits), pipeline), seed)
            # A later version's pipeline of the same name may have more passes.
            if replace(record.cell, passes=cell.passes) == cell:
                return replace(found, vector_bits=bits, is_probe=origin == ORIGIN)
    return None


class Backlog:
    """Failures queue by backend and symptom, and the queue that has had the least time goes next.

    So a flood of one symptom neither starves the others nor takes their room. Wrong values go
    first. The summary lists only the files of failures that this campaign has seen.
    """

    def __init__(
        self, plan: Plan, cells: Sequence[Cell], summary: Summary, vector_limits: Mapping[str, int]
    ) -> None:
        self._vector_limits, self._settings = vector_limits, plan.rig.settings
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
        """Wrong values from different passes take turns too, where the run has shown the pass."""
        symptom = replace(Symptom.of(suspect.verdict), stage=suspect.verdict.stage)
        return self.summary.cells[suspect.cell].backend, symptom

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

    def take(self, waits: bool | None = None, held: Collection[str] = ()) -> Suspect | None:
        """`waits` asks for a hang, or for anything else. `held` backends can run nothing now."""
        waiting = [
            key
            for key, queue in self._queues.items()
            if queue and key[0] not in held and waits in (None, queue[0].waits)
        ]
        if not waiting:
            return None
        key = min(waiting, key=self._turn)
        self._seconds[key] += 1  # So that the next free runner takes another symptom.
        return self._queues[key].popleft()

    def _turn(self, key: tuple[str, Symptom]) -> tuple[float, bool]:
        is_wrong_value = key[1].kind == "mismatch"
        weight = _WRONG_VALUE_WEIGHT if is_wrong_value else 1
        return self._seconds[key] / weight, not is_wrong_value

    def take_leftover(self, held: Collection[str] = ()) -> Suspect | None:
        unmet = (path for path in self._untaken if path not in self.summary.pending)
        here = self.cells, self._vector_limits, self._settings
        found = filter(None, (_leftover(path, *here) for path in unmet))
        return next((suspect for suspect in found if self._key(suspect)[0] not in held), None)

    def settle(self, suspect: Suspect, report: Report) -> None:
        """Call this only once what the investigation found is filed."""
        self._seconds[self._key(suspect)] += round(report.seconds)
        seen = report.repeated or not suspect.leftover
        if report.unfinished:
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
            slow = suspect.waits and not (report.repeated or suspect.verdict.batch)
            self.keep(report.unstable, slow)

    def keep(self, case: store.CaseText, slow: bool = False) -> None:
        """For a failure that this campaign will not investigate. A `slow` one raises no alarm."""
        if not self._save(case):
            self.summary.unsaved += not slow
        elif slow:
            self.summary.slow.append(self.folder / case.name)

    def abandon(self, suspect: Suspect) -> None:
        if not suspect.leftover and not self._save(suspect.unreduced):
            self.summary.unsaved += 1

    def close(self) -> None:
        for queue in self._queues.values():
            while queue:
                self.abandon(queue.popleft())

    def _save(self, case: store.CaseText) -> bool:
        path = self.folder / case.name
        if path not in self._files and len(self._files) >= self._max_files:
            return False
        self._files.add(store.save(self.folder, case))
        self.summary.pending += [path] * (path not in self.summary.pending)
        return True

    def _remove(self, case: store.CaseText) -> None:
        path = self.folder / case.name
        if path in self._files:
            path.unlink(missing_ok=True)
            self._files.remove(path)
        if path in self.summary.pending:
            self.summary.pending.remove(path)
