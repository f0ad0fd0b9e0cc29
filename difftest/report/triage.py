"""Findings as `difftest triage` prints them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from textwrap import indent

from difftest.corpus.casefile import CaseFile
from difftest.corpus.decisions import case_id, decisions_on
from difftest.ir.printer import format_program
from difftest.report.difference import describe_values
from difftest.report.digest import FaultGroup
from difftest.report.wording import builds, count, versions

_DECIDED = {"merge": "merged with", "mute": "muted", "link": "upstream", "note": "note"}


def _state(fault: FaultGroup) -> str:
    return "open" if fault.state == "known" else fault.state


def list_lines(faults: Sequence[FaultGroup]) -> Iterator[str]:
    for fault in faults:
        lead, files = fault.lead, len({case.path for case in fault.cases})
        assert lead.file is not None
        more = f" ({files} files)" * (files > 1)
        yield f"{case_id(lead.file)}  {_state(fault):5}  {lead.kind:8}  {lead.title}{more}"
    states = (f"{number} {state}" for state, number in Counter(map(_state, faults)).items())
    yield ": ".join(filter(None, [count(len(faults), "fault"), ", ".join(states)]))


def show_lines(fault: FaultGroup, file: CaseFile) -> Iterator[str]:
    case = next(case for case in fault.cases if case.file is file)
    yield f"{case_id(file)}  {case.title}"
    facts = {
        "file": case.name,
        "status": case.status,
        "verdict": ": ".join(filter(None, [case.kind, case.message])),
        "blame": case.blame,
        "wrong in": case.cell,
        "right in": "; ".join(case.right),
        "versions": versions(case.notes.get("versions", {})),
        "builds": builds(case.builds) if "builds" in case.notes else "",
        "fixed in": case.fixed_in,
        "upstream": case.notes.get("upstream"),
        "caveat": case.caveat,
        "same fault": ", ".join(other.name for other in fault.cases if other is not case),
    }
    yield from (f"  {name}: {value}" for name, value in facts.items() if value)
    lines = format_program(file.case.program).splitlines()
    if case.observed and file.case.sets == 1:
        lines += describe_values(file.case, case.observed)
    yield indent("\n".join(lines), "    ")
    for path, action, text in decisions_on([c.file for c in fault.cases if c.file]):
        yield f"{_DECIDED[action]}: {text}\n    ({path})"
    yield f"To see it fail: {case.command()}"
