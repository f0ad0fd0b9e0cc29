"""Keeps the corpus and the summary in step with what the lanes report."""

from collections import Counter, deque
from contextlib import suppress
from pathlib import Path

from difftest.campaign.plan import Plan
from difftest.campaign.summary import Sighting, Summary
from difftest.campaign.work import Confirmed, Report, Suspect
from difftest.corpus import store
from difftest.errors import InputError
from difftest.triage.recognise import Pattern
from difftest.triage.signature import Signature, Symptom

_PATTERNS_PER_FAULT = 24


class Known:
    """The open faults of a corpus, to which another campaign may be adding."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sightings: dict[Signature, Sighting] = {}
        self._patterns: dict[Signature, dict[Pattern, None]] = {}
        self._read: set[Path] = set()
        for path in self._unread():
            self._load(path)

    def _unread(self) -> list[Path]:
        paths = store.case_paths([self.folder] if self.folder.is_dir() else [])
        return [path for path in paths if path not in self._read]

    def _load(self, path: Path) -> None:
        entries = store.load_entries([path])
        self._read.add(path)
        for entry in entries:
            file, record, _ = entry
            if record and entry.is_open:
                signature, program = record.signature(file), file.case.program
                self.sightings.setdefault(
                    signature, Sighting(file.path, record, program.size, new=False)
                )
                self.learn([Pattern(signature, record.cell.label, program)])

    def learn(self, patterns: list[Pattern]) -> None:
        for pattern in patterns:
            known = self._patterns.setdefault(pattern.signature, {})
            if sum(other.backend == pattern.backend for other in known) < _PATTERNS_PER_FAULT:
                known[pattern] = None

    @property
    def patterns(self) -> list[Pattern]:
        """Longer ones first, since they say more."""
        every = (pattern for patterns in self._patterns.values() for pattern in patterns)
        return sorted(every, key=lambda pattern: -pattern.program.size)

    def file(self, confirmed: Confirmed) -> None:
        for unread in self._unread():
            # Someone may be halfway through copying it in, which must not end the campaign.
            with suppress(InputError):
                self._load(unread)
        if confirmed.signature not in self.sightings:
            path = store.save(self.folder, confirmed.case)
            sighting = Sighting(
                path, confirmed.record, confirmed.ops, new=True, blame=confirmed.blame
            )
            self.sightings[confirmed.signature] = sighting


class Backlog:
    """Failures that wait for study, each saved in `pending/`.

    They queue by backend and symptom, and the queue that has had the least time goes next, wrong
    values first. So a flood of one symptom neither starves the others nor takes their room.
    """

    def __init__(self, plan: Plan, summary: Summary) -> None:
        self.folder, self.summary = plan.corpus / store.PENDING, summary
        self.room = plan.max_pending - len(list(self.folder.glob("*.mlir")))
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

    def take(self) -> Suspect:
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
        if report.unstable and self._save(report.unstable):
            if suspect.verdict.kind == "timeout":
                self.summary.slow.append(self.folder / report.unstable.name)
        elif report.unstable:
            self.summary.unsaved += suspect.verdict.kind != "timeout"

    def abandon(self, suspect: Suspect) -> None:
        self.summary.unsaved += self.folder / suspect.unreduced.name not in self.summary.pending

    def close(self) -> None:
        while self:
            self.abandon(self.take())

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
