"""Cases against builds of their compilers, as a table and as notes in the cases."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from difftest.campaign.builds import (
    WRONG_UNCHECKED,
    build_name,
    fails_unchecked,
    passes_unchecked,
    presence,
)
from difftest.campaign.check import Result
from difftest.corpus.casefile import CaseFile
from difftest.corpus.record import Presence, read_details
from difftest.corpus.store import Entry, set_note
from difftest.errors import UserError
from difftest.report.checks import by_case
from difftest.report.wording import versions

ResultsByFolder = Mapping[str, Sequence[Result]]
Table = dict[str, dict[str, Presence]]
"""By case, then by folder. A folder that could not run the case is left out."""

UNCHECKED = "builds-unchecked"
STAND_INS = "builds-through-clang"
_COLUMN = len("cannot tell")


def _each_case(by_folder: ResultsByFolder) -> Iterator[tuple[str, str, list[Result]]]:
    for folder, results in by_folder.items():
        yield from ((own[0].check.entry.file.name, folder, own) for own in by_case(results))


def tabulate(entries: Sequence[Entry], by_folder: ResultsByFolder) -> Table:
    table: Table = {entry.file.name: {} for entry in entries}
    shown = {name for name, _, results in _each_case(by_folder) if fails_unchecked(results)}
    for name, folder, results in _each_case(by_folder):
        table[name][folder] = presence(results, name in shown)
    return table


def build_lines(table: Table, by_folder: ResultsByFolder) -> Iterator[str]:
    def row(words: Sequence[object], name: str) -> str:
        return "  ".join([*(f"{word!s:{_COLUMN}}" for word in words), name])

    yield row(range(1, len(by_folder) + 1), "case")
    for name, seen in table.items():
        if seen:
            yield row([seen.get(folder, "-") for folder in by_folder], name)
    for number, (folder, results) in enumerate(by_folder.items(), 1):
        backends = dict.fromkeys(result.check.cell.backend for result in results)
        tools = dict.fromkeys(versions(backend.versions()) for backend in backends)
        counts = Counter(seen.get(folder, "not run") for seen in table.values())
        yield f"{number} is {folder}: {', '.join(f'{n} {word}' for word, n in counts.items())}"
        yield from (f"    {line}" for line in tools if line)


def noted_builds(file: CaseFile, key: str) -> list[str]:
    noted = file.notes.get(key, [])
    if not isinstance(noted, list) or not all(isinstance(build, str) for build in noted):
        raise UserError(f"{file.name}: the note {key} must be a list of builds' names")
    return noted


def unchecked_builds(file: CaseFile) -> list[str]:
    """Those that get through the case, but lack the assertions that could show its fault."""
    return noted_builds(file, UNCHECKED)


def _is_clang(results: Sequence[Result]) -> bool:
    return "clang" in results[0].check.cell.backend.versions()


def _record(file: CaseFile, by_build: Mapping[str, Sequence[Result]]) -> None:
    tests = {UNCHECKED: passes_unchecked, WRONG_UNCHECKED: fails_unchecked, STAND_INS: _is_clang}
    lists = {
        key: [build for build in noted_builds(file, key) if build not in by_build]
        + [build for build, results in by_build.items() if holds(results)]
        for key, holds in tests.items()
    }
    builds = read_details(file).get("builds", {})
    builds |= {build: presence(results) for build, results in by_build.items()}
    if lists[WRONG_UNCHECKED]:
        builds |= dict.fromkeys(lists[UNCHECKED], "right")
        lists[UNCHECKED] = []
    notes = {"builds": builds, **{k: x for k, x in lists.items() if x or k in file.notes}}
    # A new note moves the lines below it, so those that are there already go first.
    for key in sorted(notes, key=lambda key: key not in file.notes):
        set_note(file, key, notes[key])


def record_builds(entries: Sequence[Entry], by_folder: ResultsByFolder) -> None:
    seen: dict[str, dict[str, Sequence[Result]]] = {}
    for name, folder, results in _each_case(by_folder):
        build = build_name(results[0].check.cell.backend.versions()) or folder
        seen.setdefault(name, {})[build] = results
    # A file's last section goes first, so that a new line moves no note that is yet to be set.
    for file, record, _ in sorted(entries, key=lambda entry: -entry.file.section):
        if record and file.name in seen:
            _record(file, seen[file.name])
