"""The faults that a campaign need not study again."""

from pathlib import Path

from difftest.campaign.summary import Sighting
from difftest.campaign.work import Confirmed
from difftest.corpus import store
from difftest.triage.recognise import Pattern
from difftest.triage.signature import Signature

_PATTERNS_PER_FAULT = 24


class Known:
    """The open faults of a corpus, to which another campaign may be adding."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.unreadable: list[str] = []
        """For each file that cannot be read: its name, the place and the cause."""
        self._sightings: dict[object, Sighting] = {}
        self._patterns: dict[Signature, dict[Pattern, None]] = {}
        self._read: set[Path] = set()
        self._load_new_files()

    def _load_new_files(self) -> None:
        """A damaged file is tried again, since someone may have been halfway through copying it."""
        self.unreadable = []
        for path in store.case_paths([self.folder] if self.folder.is_dir() else []):
            if path in self._read:
                continue
            entries, errors = store.read_corpus([path])
            self.unreadable += map(str, errors)
            if not errors:
                self._read.add(path)
                self._load(entries)

    def _load(self, sections: list[store.Entry]) -> None:
        """A file's sections are one fault."""
        first = None
        for entry in sections:
            file, record, _ = entry
            if record and entry.is_open:
                signature, program = record.signature(file), file.case.program
                first = first or Sighting(file.path, record, program.size, new=False)
                self._index(signature, self.sighting(signature) or first)
                self.learn([Pattern(signature, record.cell.label, program)])

    def _index(self, signature: Signature, sighting: Sighting) -> None:
        for key in signature.keys:
            self._sightings.setdefault(key, sighting)

    def sighting(self, signature: Signature) -> Sighting | None:
        return next(filter(None, map(self._sightings.get, signature.keys)), None)

    def learn(self, patterns: list[Pattern]) -> None:
        for pattern in patterns:
            if sighting := self.sighting(pattern.signature):
                self._index(pattern.signature, sighting)
            known = self._patterns.setdefault(pattern.signature, {})
            if sum(other.backend == pattern.backend for other in known) < _PATTERNS_PER_FAULT:
                known[pattern] = None

    @property
    def patterns(self) -> list[Pattern]:
        """Longer ones first, since they say more."""
        every = (pattern for patterns in self._patterns.values() for pattern in patterns)
        return sorted(every, key=lambda pattern: -pattern.program.size)

    def file(self, confirmed: Confirmed) -> None:
        self._load_new_files()
        if self.sighting(confirmed.signature) is None:
            path = store.save(self.folder, confirmed.case)
            sighting = Sighting(
                path, confirmed.record, confirmed.ops, new=True, blame=confirmed.blame
            )
            self._index(confirmed.signature, sighting)
