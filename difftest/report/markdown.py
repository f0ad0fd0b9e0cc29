"""The report as a short job summary: only what is new."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from difftest.ir.printer import format_program
from difftest.report.difference import describe_values
from difftest.report.digest import Digest, FaultGroup
from difftest.report.reproducer import fenced
from difftest.report.runs import merge_grid
from difftest.report.wording import abridged, count, duration, visible

# Together these keep the summary within the 65,536 characters of a pull request's body.
_MOST_FAULTS, _MOST_LISTED, _MOST_ERRORS = 12, 5, 3
_LONGEST_BLOCK, _LONGEST_SPAN = 1500, 300


def _span(text: str) -> str:
    """Inside a code span nothing is a link, a tag or a mention."""
    line = " ".join(visible(text).split())[:_LONGEST_SPAN]
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line or not line else f"`{line}`"


def _block(text: str) -> str:
    return fenced(abridged(visible(text), _LONGEST_BLOCK))


def _fault(fault: FaultGroup) -> Iterator[str]:
    lead = fault.lead
    yield f"### {_span(lead.title)}"
    facts = [f"{lead.kind or 'failure'} in {_span(lead.cell)}"]
    facts += [f"blame {_span(lead.blame)}"] * bool(lead.blame)
    facts += [count(lead.ops, "op"), f"met {count(fault.hits, 'time')}"]
    yield ", ".join(facts + ["**was fixed**"] * fault.was_fixed)
    lines = [lead.message] * bool(lead.message)
    if lead.file:
        case = lead.file.case
        lines += format_program(case.program).splitlines()
        if lead.observed and case.sets == 1:
            lines += describe_values(case, lead.observed)
    if lines:
        yield _block("\n".join(lines))
    if lead.caveat:
        yield _span(lead.caveat)
    yield _block(lead.command())


def _extent(digest: Digest) -> Iterator[str]:
    if not digest.runs:
        yield "No campaign's results were given, so nothing counts as new."
        return
    grid = merge_grid(digest.runs)
    unchecked = sum(len(cells) for row, cells in grid.items() if row.compile_only)
    cells = count(sum(map(len, grid.values())), "cell")
    note = f" ({unchecked} compile-only)" * bool(unchecked)
    yield (
        f"{count(digest.total('programs'), 'program')} in {cells}{note}; "
        f"{count(len(digest.runs), 'run')}, {duration(digest.total('seconds'))} in all. "
        f"{count(len(digest.that_are('known')), 'known finding')}."
    )
    if interrupted := digest.total("interrupted"):
        yield f"**{count(interrupted, 'run')} interrupted.**"


def _rest(total: int, shown: int) -> list[str]:
    return [f"And {total - shown} more, in the HTML report."] * (total > shown)


def _listed(heading: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield f"### {heading}"
        yield "\n".join(f"- {item}" for item in items[:_MOST_LISTED])
        yield from _rest(len(items), _MOST_LISTED)


def _problem(problem: Mapping[str, Any]) -> str:
    where = f" in {_span(problem['backend'])}" * bool(problem["backend"])
    known = ", known" * problem.get("known", False)
    return f"The {problem['owner']}'s{where}{known}: {_span(problem['message'])}"


def _paragraphs(digest: Digest) -> Iterator[str]:
    yield f"## difftest: {digest.headline}"
    yield from _extent(digest)
    yield from _listed("Problems", [_problem(problem) for problem in digest.problems])
    new = digest.that_are("new")
    for fault in new[:_MOST_FAULTS]:
        yield from _fault(fault)
    yield from _rest(len(new), _MOST_FAULTS)
    if digest.errors:
        yield "### Faults in difftest itself"
        # A traceback says the most at its end.
        yield from (_block(error[-_LONGEST_BLOCK:]) for error in digest.errors[:_MOST_ERRORS])
        yield from _rest(len(digest.errors), _MOST_ERRORS)
    yield from _listed("Open cases that now pass", list(map(_span, digest.now_passing)))
    pending = [_span(case.path.name) for case in digest.pending]
    yield from _listed("Pending: unreduced or not repeatable", pending)
    yield from _listed("Damaged files that were left out", list(map(_span, digest.unreadable)))


def job_summary(digest: Digest) -> str:
    return "\n\n".join(_paragraphs(digest)) + "\n"
