"""The faults that a campaign need not study again."""

from contextlib import suppress
from pathlib import Path

from difftest.campaign.summary import Sighting
from difftest.campaign.work import Confirmed
from difftest.corpus import store
from difftest.errors import InputError
from difftest.triage.recognise import Pattern
from difftest.triage.signature import Signature

_PATTERNS_PER_FAULT = 24


class Known:
    """The open faults of a corpus, to which another campaign may be adding."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._sightings: dict[Signature, Sighting] = {}
        self._patterns: dict[Signature, dict[Pattern, None]] = {}
        self._read: set[Path] = set()
        for path in self._unread():
            self._load(path)

    def _unread(self) -> list[Path]:
        paths = store.case_paths([self.folder] if self.folder.is_dir() else [])
        return [path for path in paths if path not in self._read]

    def _load(self, path: Path) -> None:
        """A file's sections are one fault."""
        entries, first = store.load_entries([path]), None
        self._read.add(path)
        for entry in entries:
            file, record, _ = entry
            if record and entry.is_open:
                signature, program = record.signature(file), file.case.program
                first = first or Sighting(file.path, record, program.size, new=False)
                self._sightings[signature] = self.sighting(signature) or first
                self.learn([Pattern(signature, record.cell.label, program)])

    def sighting(self, signature: Signature) -> Sighting | None:
        alike = (found for key, found in self._sightings.items() if key.same_fault(signature))
        return self._sightings.get(signature) or next(alike, None)

    def learn(self, patterns: list[Pattern]) -> None:
        for pattern in patterns:
            if sighting := self.sighting(pattern.signature):
                self._sightings[pattern.signature] = sighting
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
        if self.sighting(confirmed.signature) is None:
            path = store.save(self.folder, confirmed.case)
            sighting = Sighting(
                path, confirmed.record, confirmed.ops, new=True, blame=confirmed.blame
            )
            self._sightings[confirmed.signature] = sighting
