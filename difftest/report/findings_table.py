"""A corpus's open cases as a Markdown page, with a table for each compiler."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from urllib.parse import quote

from difftest.engine.cells import backend_name
from difftest.report.digest import Digest
from difftest.report.reported_case import ReportedCase
from difftest.report.versions import product_and_release
from difftest.report.wording import count, visible
from difftest.triage.fingerprint import OUR_PASS

_HEADINGS = ("What is wrong", "Kind", "Blame", "Builds", "Upstream report")
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
"""An underscore inside a word is no markup."""
_ADDRESS = re.compile(r"(https?://[\w./?=%#:+-]*[\w/])", re.ASCII)
_NAMES = {"llvm": "LLVM", "mlir": "MLIR", "iree": "IREE", "opencl": "OpenCL"}


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", re.sub(r"\s+", " ", visible(text)))


def _with_links(text: str) -> str:
    parts = enumerate(_ADDRESS.split(text))
    return "".join(f"<{part}>" if at % 2 else _text(part) for at, part in parts)


def _compiler(case: ReportedCase) -> str:
    if case.blame.startswith(OUR_PASS):
        return "difftest"
    name = backend_name(case.cell.partition(" / ")[0]) or "Not recorded"
    return _NAMES.get(name, name)


def _builds(case: ReportedCase) -> Iterator[str]:
    """Such as `wrong: LLVM 19.1.7, 22.1.8`."""
    for presence in ("wrong", "right", "cannot tell"):
        releases: dict[str, dict[str, None]] = {}
        for build in (build for build, said in case.builds.items() if said == presence):
            product, release = product_and_release(build)
            releases.setdefault(product, {})[release] = None
        if named := [f"{name} {', '.join(own)}".strip() for name, own in releases.items()]:
            yield f"{presence}: {', '.join(named)}"


def _is_counted(case: ReportedCase) -> bool:
    return case.notes.get("counted") is not False


def _is_fixed_upstream(case: ReportedCase) -> bool:
    return bool(case.fixed_in or case.notes.get("fix"))


def _row(case: ReportedCase, folder: Path) -> list[str]:
    link = quote(os.fsencode(os.path.relpath(case.path, folder)))
    title = _text(case.title.removeprefix(f"{case.blame}: "))
    marks = " (fixed upstream)" * _is_fixed_upstream(case)
    marks += " (not counted)" * (not _is_counted(case))
    return [
        f"[{title or _text(case.path.name)}]({link}){marks}",
        *map(_text, (case.kind, case.blame, "; ".join(_builds(case)))),
        _with_links(case.notes.get("upstream") or "not searched"),
    ]


def _rank(case: ReportedCase) -> tuple[bool, bool, bool, PurePath]:
    """What a maintainer would want to see comes first."""
    return not _is_counted(case), _is_fixed_upstream(case), case.kind != "mismatch", case.path


def _tally(cases: Sequence[ReportedCase]) -> str:
    counted = list(filter(_is_counted, cases))
    wrong_values = sum(case.kind == "mismatch" for case in counted)
    return (
        f"{count(len(counted), 'counted fault')}, with {count(wrong_values, 'wrong value')} and "
        f"{sum(map(_is_fixed_upstream, counted))} known to be fixed upstream. "
        f"Not counted: {len(cases) - len(counted)}."
    )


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
    lines = ["# Findings", "", _tally(cases), ""]
    lines.append("Each table begins with the faults that still stand, and wrong values go first.")
    for compiler in sorted(set(map(_compiler, cases))):
        own = sorted((case for case in cases if _compiler(case) == compiler), key=_rank)
        table = [_HEADINGS, ["---"] * len(_HEADINGS), *(_row(case, folder) for case in own)]
        lines += ["", f"## {_text(compiler)}", "", _tally(own), ""]
        lines += [f"| {' | '.join(row)} |" for row in table]
    return "".join(f"{line}\n" for line in lines)
