"""The faults that a campaign need not reduce again."""

from pathlib import Path

from difftest.campaign.summary import Sighting
from difftest.campaign.work import Confirmed
from difftest.corpus import store
from difftest.corpus.casefile import read_cases
from difftest.corpus.migration import as_released
from difftest.triage.fingerprint import Fingerprint, fingerprint
from difftest.triage.recognise import Pattern

_PATTERNS_PER_FAULT = 24


class Known:
    """The open faults of a corpus, to which another campaign may be adding."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.unreadable: list[str] = []
        """For each file that cannot be read: its name, the place and the cause."""
        self._sightings: dict[Fingerprint, Sighting] = {}
        self._released: dict[Fingerprint, Sighting] = {}
        """The cases that difftest 0.1 filed, by what it knew of them."""
        self._patterns: dict[Fingerprint, dict[Pattern, None]] = {}
        self._merged: dict[str, Sighting] = {}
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
        """A file's sections are one fault, and so are files that a person has merged."""
        first = None
        for entry in sections:
            file, record, _ = entry
            if not (record and (entry.is_open or entry.is_muted)):
                continue
            facts, spec = record.facts(file), record.cell.backend
            key = fingerprint(facts, spec)
            first = first or Sighting(file.path, record, facts.program.size, new=False)
            if merged := file.notes.get("merged"):
                first = self._merged.setdefault(str(merged), self._sightings.get(key, first))
            first = self._sightings.setdefault(key, first)
            if record.symptom is None:
                self._released.setdefault(fingerprint(as_released(facts), spec), first)
            self.learn([Pattern.of(key, record.cell.label, facts)])

    def sighting(self, key: Fingerprint) -> Sighting | None:
        return self._sightings.get(key)

    def learn(self, patterns: list[Pattern]) -> None:
        for pattern in patterns:
            known = self._patterns.setdefault(pattern.fingerprint, {})
            if sum(other.backend == pattern.backend for other in known) < _PATTERNS_PER_FAULT:
                known[pattern] = None

    @property
    def patterns(self) -> list[Pattern]:
        """Longer ones first, since they say more."""
        every = (pattern for patterns in self._patterns.values() for pattern in patterns)
        return sorted(every, key=lambda pattern: -pattern.program.size)

    def file(self, confirmed: Confirmed) -> None:
        self._load_new_files()
        if confirmed.fingerprint in self._sightings:
            return
        record, ops, blame = confirmed.record, confirmed.ops, confirmed.blame
        (file,) = read_cases(confirmed.case.text)
        older = fingerprint(as_released(record.facts(file)), record.cell.backend)
        self._sightings[confirmed.fingerprint] = self._released.get(older) or Sighting(
            store.save(self.folder, confirmed.case), record, ops, new=True, blame=blame
        )
