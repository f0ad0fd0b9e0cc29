"""Joins corpora and runs into what a report says: the faults, new ones first."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from difftest.corpus.store import PENDING, Entry, read_corpus
from difftest.errors import InputError, UserError
from difftest.ir.printer import format_program
from difftest.report.reported_case import ReportedCase, from_entry, from_finding
from difftest.report.runs import Run, each, read_run
from difftest.report.wording import cell_name, count


class FaultGroup(NamedTuple):
    cases: list[ReportedCase]
    """The one to show comes first."""

    @property
    def lead(self) -> ReportedCase:
        return self.cases[0]

    @property
    def sightings(self) -> list[Mapping[str, Any]]:
        return [sighting for case in self.cases for sighting in case.sightings]

    @property
    def hits(self) -> int:
        return sum(sighting["hits"] for sighting in self.sightings)

    @property
    def found(self) -> date | None:
        return min((case.found for case in self.cases if case.found), default=None)

    @property
    def was_fixed(self) -> bool:
        return any(case.status == "fixed" for case in self.cases)

    def noted(self, key: str) -> Any:
        """What a person has said of any of its cases."""
        return next((case.notes[key] for case in self.cases if case.notes.get(key)), None)

    @property
    def remarks(self) -> list[str]:
        return list(dict.fromkeys(r for case in self.cases for r in case.notes.get("remarks", ())))

    @property
    def state(self) -> str:
        if self.noted("muted"):
            return "muted"
        return "new" if self.lead.new else "fixed" if self.lead.status == "fixed" else "known"


@dataclass(frozen=True)
class Digest:
    runs: list[Run]
    faults: list[FaultGroup]
    pending: list[ReportedCase]
    unreadable: list[str]
    """The damaged case files, each with the place and the cause."""

    def that_are(self, state: str) -> list[FaultGroup]:
        return [fault for fault in self.faults if fault.state == state]

    def total(self, key: str) -> Any:
        return sum(run.data.get(key, 0) for run in self.runs)

    @property
    def errors(self) -> list[str]:
        return list(dict.fromkeys(each(self.runs, "errors")))

    @property
    def now_passing(self) -> list[str]:
        """The open cases that a replay saw pass."""
        return list(dict.fromkeys(PurePath(name).name for name in each(self.runs, "now_passing")))

    @property
    def problems(self) -> list[Mapping[str, Any]]:
        """Shards meet the same ones."""
        return list({(p["backend"], p["message"]): p for p in each(self.runs, "problems")}.values())

    @property
    def headline(self) -> str:
        if not self.runs:
            return count(len(self.that_are("known")), "open finding")
        new, pending = len(self.that_are("new")), len(self.pending) + self.total("unsaved")
        parts = [count(new, "new finding") if new else "No new findings"]
        parts += [count(pending, "pending failure")] * bool(pending)
        problems = sum(not problem.get("known") for problem in self.problems)
        parts += [count(problems, "problem")] * bool(problems)
        parts += [count(len(self.errors), "harness error")] * bool(self.errors)
        parts += [f"{count(len(self.now_passing), 'case')} now passing"] * bool(self.now_passing)
        return ", ".join(parts)


def _below(folder: Path, pattern: str) -> Iterator[Path]:
    for path in sorted(folder.rglob(pattern)):
        if not any(part.startswith(".") for part in path.relative_to(folder).parts):
            yield path


def _read_runs(paths: Sequence[Path]) -> list[Run]:
    files: dict[Path, Path] = {}
    for path in paths:
        for file in _below(path, "*.json") if path.is_dir() else [path] * _is_run(path):
            files.setdefault(file.resolve(), file)
    runs = [run for file in files.values() if (run := read_run(file, required=file in paths))]
    _require_one_generator(runs)
    return runs


def _require_one_generator(runs: Sequence[Run]) -> None:
    """Shards with different versions did not share out one stream of programs."""
    firsts: dict[tuple[int, int], Run] = {}
    for run in runs:
        shards, version = (run.data.get("shard") or [1])[-1], run.data.get("generator")
        first = firsts.setdefault((run.data.get("seed", 0), shards), run)
        if shards > 1 and (other := first.data.get("generator")) != version:
            raise UserError(
                f"{run.path}: this shard ran with {version} and {first.path} with "
                f"{other}, so they are not one campaign; report on each by itself"
            )


def _is_run(path: Path) -> bool:
    return path.suffix == ".json" and not path.is_dir()


def _read_entries(paths: Sequence[Path], unreadable: list[str]) -> dict[str, list[Entry]]:
    """By file name, which is all that stays of a path when a case comes from another machine."""
    pending = [file for path in paths for file in _below(path, f"{PENDING}/*.mlir")]
    named: dict[str, list[Entry]] = {}
    entries, errors = read_corpus([*(path for path in paths if not _is_run(path)), *pending])
    for error in errors:
        if not Path(error.source).exists():
            raise error
        unreadable.append(str(error))
    for entry in entries:
        named.setdefault(entry.file.path.name, []).append(entry)
    return named


def _filed(entries: Sequence[Entry], unreadable: list[str]) -> list[ReportedCase]:
    """Of copies of one case, as shards leave them, only the first."""
    distinct: dict[Hashable, Entry] = {}
    for entry in entries:
        if entry.record or entry.is_open:
            cell = entry.record and str(entry.record.cell)
            distinct.setdefault((cell, format_program(entry.file.case.program)), entry)
    cases = []
    for entry in distinct.values():
        try:
            cases.append(from_entry(entry))
        except InputError as error:
            unreadable.append(str(error))
    # A file's later sections are other forms of the fault in its first.
    faults: dict[PurePath, Hashable] = {}
    for case in cases:
        case.fault = faults.setdefault(case.path, case.fault)
    return cases


def _nearest(path: PurePath, entries: Sequence[Entry]) -> Entry | None:
    """The namesake whose path ends most like `path`, unless it is one section of several."""

    def likeness(entry: Entry) -> list[bool]:
        return [a == b for a, b in zip(path.parts[::-1], entry.file.path.parts[::-1], strict=False)]

    best = max(entries, key=likeness, default=None)
    return best if best and best.file.name == str(best.file.path) else None


def _attach(
    finding: Mapping[str, Any], entries: Sequence[Entry], namesakes: list[ReportedCase]
) -> None:
    for case in namesakes:
        same = (case.cell, case.kind) == (cell_name(finding), finding["kind"])
        if same or not case.cell:  # An open case that records no cell stands for them all.
            break
    else:
        entry = _nearest(PurePath(finding["path"]), entries)
        case = from_finding(finding, entry.file if entry else None)
        namesakes.append(case)
    case.sightings.append(finding)


def _join_merged(cases: Sequence[ReportedCase]) -> None:
    """Merging two cases joins all that share a fault with either."""
    faults: dict[str, ReportedCase] = {}
    for merged in (case for case in cases if "merged" in case.notes):
        old, new = merged.fault, faults.setdefault(merged.notes["merged"], merged).fault
        for case in (case for case in cases if case.fault == old):
            case.fault = new


def _group(cases: Sequence[ReportedCase]) -> list[FaultGroup]:
    _join_merged(cases)
    grouped: dict[Hashable, FaultGroup] = {}
    for case in sorted(cases, key=lambda e: (not e.new, e.status == "fixed", e.section, e.ops)):
        grouped.setdefault(case.fault, FaultGroup([])).cases.append(case)
    # Wrong values come first: nothing else would tell the compiler's users of them.
    return sorted(
        grouped.values(), key=lambda f: (f.lead.kind != "mismatch", f.lead.blame, f.lead.title)
    )


def read_digest(paths: Sequence[Path], corpus: Path) -> Digest:
    """The cases come from `corpus` if no path could hold any. Raises InputError."""
    if not paths or (all(map(_is_run, paths)) and corpus.is_dir()):
        paths = [*paths, corpus]
    unreadable: list[str] = []
    runs, entries = _read_runs(paths), _read_entries(paths, unreadable)
    named = {name: _filed(own, unreadable) for name, own in entries.items()}
    for finding in each(runs, "findings"):
        name = PurePath(finding["path"]).name
        _attach(finding, entries.get(name, []), named.setdefault(name, []))
    cases = [case for namesakes in named.values() for case in namesakes]
    pending = {e.path.name: e for e in reversed(cases) if "pending" in e.notes}
    for path in map(PurePath, each(runs, "pending")):
        pending.setdefault(path.name, ReportedCase(path, path.name, title=path.name))
    faults = _group([case for case in cases if "pending" not in case.notes])
    return Digest(runs, faults, [pending[name] for name in sorted(pending)], unreadable)
