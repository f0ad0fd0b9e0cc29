"""A corpus's open cases as one Markdown table."""

import os
import re
from collections.abc import Sequence
from pathlib import Path, PurePath
from urllib.parse import quote

from difftest.report.digest import Digest
from difftest.report.reported_case import ReportedCase
from difftest.report.wording import builds, visible
from difftest.triage.fingerprint import OUR_PASS

_HEADINGS = ("Compiler", "Kind", "Blame", "What is wrong", "Builds", "Upstream report", "Case")
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$@]|:(?=//)|(?<=www)\.")
_ADDRESS = re.compile(r"https?://[\w./?=%#:+-]+", re.ASCII)


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(visible(text).split()))


def _compiler(case: ReportedCase) -> str:
    """A backend lists its compiler first among its versions."""
    versions = case.notes.get("versions", {})
    backend = case.cell.partition(" / ")[0] or "not recorded"
    name = "difftest" if case.blame.startswith(OUR_PASS) else next(iter(versions), backend)
    return f"{name} {versions.get(name, '')}"


def _row(case: ReportedCase, folder: Path) -> list[str]:
    upstream = case.notes.get("upstream") or "not searched"
    link = quote(os.fsencode(os.path.relpath(case.path, folder)))
    title = case.title.removeprefix(f"{case.blame}: ")
    if case.notes.get("counted") is False:
        title += " (not counted)"
    return [
        *map(_text, (_compiler(case), case.kind, case.blame, title, builds(case.builds))),
        f"<{upstream}>" if _ADDRESS.fullmatch(upstream) else _text(upstream),
        f"[{_text(case.path.name)}]({link})",
    ]


def open_cases(digest: Digest) -> list[ReportedCase]:
    """The first open section of each file."""
    firsts: dict[PurePath, ReportedCase] = {}
    cases = (case for fault in digest.faults for case in fault.cases)
    for case in sorted(cases, key=lambda case: case.section):
        if case.notes and case.status == "open":
            firsts.setdefault(case.path, case)
    return list(firsts.values())


def findings_table(cases: Sequence[ReportedCase], folder: Path) -> str:
    """Its links lead from `folder`."""
    rows = sorted(_row(case, folder) for case in cases)
    table = [_HEADINGS, ["---"] * len(_HEADINGS), *rows]
    return "".join(f"| {' | '.join(row)} |\n" for row in table)
