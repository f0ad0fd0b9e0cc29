"""What people have decided about findings.

Each decision is a text file of its own, `decisions/ID/TIME-ACTION-HASH.txt`, so that git never has
two edits to reconcile. ID comes from the case's program and cell, and not from its name.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from difftest.corpus.casefile import CaseFile
from difftest.errors import InputError
from difftest.files import write_atomically
from difftest.ir.printer import format_program
from difftest.ir.reader import read_file

Action = Literal["merge", "mute", "link", "note"]

_NAME = re.compile(r"[\dT]+-(merge|mute|link|note)-\w+\.txt")
_ID = re.compile(r"[0-9a-f]{12}")


class Decision(NamedTuple):
    path: Path
    action: str
    text: str
    """The other case's ID, the reason, the address or the note."""


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def case_id(file: CaseFile) -> str:
    """Stored decisions hang on this, so it must never change for a case."""
    cell = file.notes.get("cell")
    spec = cell.get("backend", "") if isinstance(cell, dict) else ""
    return _digest(f"{spec}\n{format_program(file.case.program)}")[:12]


def _folder(case: Path) -> Path:
    """One for all of `regressions/`, so that a case can move between its subfolders."""
    home = next((above for above in case.parents if above.name == "regressions"), case.parent)
    return home / "decisions"


def _read(folder: Path) -> Iterator[Decision]:
    for path in sorted(folder.glob("[!.]*.txt")):
        name, text = _NAME.fullmatch(path.name), read_file(path).strip()
        if not name:
            cause = "a decision's name is TIME-ACTION-HASH.txt, with merge, mute, link or note"
            raise InputError(str(path), 1, 1, cause)
        if not text or (name[1] == "merge" and not _ID.fullmatch(text)):
            wanted = "the other case's ID" if name[1] == "merge" else "some text"
            raise InputError(str(path), 1, 1, f"expected {wanted}; to undo it, delete the file")
        yield Decision(path, name[1], text)


def decisions_on(sections: Sequence[CaseFile]) -> list[Decision]:
    """On a file's cases, and on all that are merged with them, oldest first. Raises InputError."""
    if not sections or not (folder := _folder(sections[0].path)).is_dir():
        return []
    ids, found = list(dict.fromkeys(map(case_id, sections))), []
    for each in ids:  # The list grows as merges are met.
        for decision in _read(folder / each):
            found.append(decision)
            ids += [decision.text] * (decision.action == "merge" and decision.text not in ids)
    return sorted(found, key=lambda decision: decision.path.name)


def with_decisions(sections: Sequence[CaseFile]) -> list[CaseFile]:
    """A file's cases, as if the decisions on them were notes in the file."""
    notes: dict[str, Any] = {}
    for path, action, text in decisions_on(sections):
        if action == "merge":
            notes["merged"] = min(notes.get("merged", text), text, path.parent.name)
        elif action == "note":
            notes["remarks"] = [*notes.get("remarks", ()), text]
        else:
            notes["muted" if action == "mute" else "upstream"] = text
    return [replace(file, notes={**file.notes, **notes}) for file in sections]


def decide(file: CaseFile, action: Action, text: str) -> Path:
    stamp = datetime.now(UTC).strftime("%Y%m%dT%H%M%S%f")
    path = _folder(file.path) / case_id(file) / f"{stamp}-{action}-{_digest(text)[:8]}.txt"
    write_atomically(path, f"{text}\n")
    return path
