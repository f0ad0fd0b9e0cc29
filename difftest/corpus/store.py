"""A corpus is a folder of files with no index, so corpora merge by copying."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from difftest.corpus.casefile import CaseFile, format_case, load_cases
from difftest.corpus.comments import format_note, format_title
from difftest.corpus.decisions import with_decisions
from difftest.corpus.record import Record, Seed, note_error, read_record
from difftest.errors import InputError
from difftest.files import write_atomically
from difftest.ir.case import Case
from difftest.ir.program import Program
from difftest.schema import convert
from difftest.triage.op_classes import subject_type, working_ops

REGRESSIONS, PENDING = "regressions", "pending"

_STATUS = re.compile(r"^([ \t]*//[ \t]*difftest-status[ \t]*:[ \t]*)(?:open|fixed)\b", re.MULTILINE)
_KIND_WORDS = {"mismatch": "wrong result", "rejected": "refusal"}


class Entry(NamedTuple):
    file: CaseFile
    record: Record | None
    seed: int
    """Of the junk and the backends' varied options."""

    @property
    def is_open(self) -> bool:
        return self.file.notes.get("status") == "open"

    @property
    def is_muted(self) -> bool:
        return bool(self.file.notes.get("muted"))


class Corpus(NamedTuple):
    entries: list[Entry]
    errors: list[InputError]
    """One for each file that could not be read. Its `source` is the file's path."""


class _Unfiled(msgspec.Struct):
    """The notes that matter in a case that records no cell."""

    junk: Seed = 0


class CaseText(NamedTuple):
    """A case file that is not yet written."""

    stem: str
    text: str

    @property
    def name(self) -> str:
        """The hash leaves the status out, so a case keeps its name once it is fixed."""
        digest = hashlib.sha256(_STATUS.sub("", self.text).encode()).hexdigest()
        return f"{self.stem}-{digest[:8]}.mlir"


def _subject(program: Program) -> tuple[list[str], str]:
    ops = working_ops(program)
    names = list(dict.fromkeys(op.kind.name.partition(".")[2] for op in ops))
    return names or ["copy"], str(subject_type(ops[0]) if ops else program.results[0].type)


def case_text(case: Case, record: Record, title: str | None = None) -> CaseText:
    names, type_ = _subject(case.program)
    culprit = record.blame or record.cell.label
    what = _KIND_WORDS.get(record.kind, record.kind)
    title = title or f"{culprit}: {what} for {', '.join(names[:6])} on {type_}"
    stem = re.sub(r"[^a-z0-9]+", "-", f"{culprit[:40]} {record.kind} {' '.join(names[:3])}".lower())
    return CaseText(stem.strip("-"), format_case(case, record.notes(), title))


def written_title(entry: Entry) -> str | None:
    """The case's title, if a person has rewritten the one that it was filed with."""
    file, record = entry.file, entry.record
    if not record or not file.title:
        return None
    as_filed = case_text(file.case, record).text.partition("\n")[0]
    return None if format_title(file.title) == as_filed else file.title


def written_name(entry: Entry) -> list[str]:
    """The words of the file's name, if a person has named it for its fault.

    The compiler's name at its start and the hash at its end are left out.
    """
    file, record = entry.file, entry.record
    stem = re.sub(r"-[0-9a-f]{8}$", "", file.path.stem)
    if not record or not written_title(entry) or stem == case_text(file.case, record).stem:
        return []
    words = re.findall(r"[a-z0-9]+", stem.lower())
    return words[words[:1] == [record.cell.label.partition(":")[0]] :]


def save(folder: Path, case: CaseText) -> Path:
    path = folder / case.name
    if not path.exists():
        write_atomically(path, case.text)
    return path


def case_paths(paths: Iterable[Path]) -> Iterator[Path]:
    """Each file named, and the `.mlir` files below each folder, without its `pending/`."""
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for found in sorted(path.rglob("*.mlir")):
            parts = found.relative_to(path).parts
            hidden = any(part.startswith(".") for part in parts)
            if not (hidden or PENDING in parts or found.is_dir()):
                yield found


def _entry(file: CaseFile) -> Entry:
    if record := read_record(file):
        return Entry(file, record, record.cell.junk)
    return Entry(file, None, convert(file.notes, _Unfiled, partial(note_error, file)).junk)


def read_corpus(paths: Iterable[Path], function: str | None = None) -> Corpus:
    """Reads every case below `paths`. A file that cannot be read costs only its own cases."""
    corpus = Corpus([], [])
    for path in dict.fromkeys(case_paths(paths)):
        try:
            corpus.entries.extend([*map(_entry, with_decisions(load_cases(path, function)))])
        except InputError as error:
            corpus.errors.append(error)
    return corpus


def load_entries(paths: Iterable[Path], function: str | None = None) -> list[Entry]:
    """As `read_corpus`, for a command that needs every case. Raises the first InputError."""
    entries, errors = read_corpus(paths, function)
    if errors:
        raise errors[0]
    return entries


def _lines(file: CaseFile) -> list[str]:
    return [line.decode() for line in file.path.read_bytes().splitlines(keepends=True)]


def mark_fixed(file: CaseFile) -> None:
    """Change the one word, and leave the rest of the file as it is."""
    lines, (line, column) = _lines(file), file.places["status"]
    before, after = lines[line - 1][: column - 1], lines[line - 1][column - 1 :]
    lines[line - 1] = before + after.replace("open", "fixed", 1)
    write_atomically(file.path, "".join(lines))


def set_note(file: CaseFile, key: str, value: object) -> None:
    """Replace a filed case's note, or add it below its cell. The rest stays as it is."""
    lines, (line, _) = _lines(file), file.places.get(key, file.places["cell"])
    text = lines[line - 1].rstrip("\r\n")
    ending = lines[line - 1].removeprefix(text) or "\n"
    lines[line - 1] = (
        f"{text}{ending}" * (key not in file.places) + format_note(key, value) + ending
    )
    write_atomically(file.path, "".join(lines))
