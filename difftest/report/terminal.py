"""Progress and summaries: a live line on a terminal, and plain lines in a log."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Self

from rich.console import Console
from rich.live import Live
from rich.text import Text

from difftest.campaign.summary import CellCount, Sighting, Summary
from difftest.engine.problem import Problem
from difftest.report.wording import bin_flag, command, count, narrowed_to, verdict_counts, visible

_LOG_SECONDS = 30
_WHOSE = {
    "compiler": "the compiler's",
    "host": "this machine's",
    "backend": "the backend's own, and not its compiler's",
}
_CONCLUSIONS = {
    0: "Nothing to act on",
    1: "A compiler failed in a new way",
    2: "This machine could not do all of the work",
    3: "difftest or a backend failed in its own code",
    130: "Interrupted",
}


def say(text: str) -> None:
    """If the reader has gone, the command goes on, so that its files and exit status are right."""
    try:
        print(visible(text), flush=True)
    except OSError:  # A closed pipe, a terminal that hung up, or a full disk.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _cell_text(cell: CellCount) -> str:
    counts = verdict_counts(cell.verdicts, cell.compile_only)
    return ", ".join(f"{number} {word}" for word, number in counts.items()) or "-"


def grid(cells: Sequence[CellCount]) -> Iterator[str]:
    """One line for each cell, or for each backend whose cells all read the same."""
    rows = []
    for backend in dict.fromkeys(cell.backend for cell in cells):
        alike: dict[str, list[str]] = {}
        for cell in cells:
            if cell.backend == backend:
                alike.setdefault(_cell_text(cell), []).append(cell.pipeline)
        rows += [(backend, ", ".join(pipelines), text) for text, pipelines in alike.items()]
    widths = [max(len(row[column]) for row in rows) for column in (0, 1)] if rows else [0, 0]
    for backend, pipelines, text in rows:
        yield f"  {backend:{widths[0]}}  {pipelines:{widths[1]}}  {text}"


def _finding_lines(sighting: Sighting) -> Iterator[str]:
    record = sighting.record
    yield (
        f"{'NEW' if sighting.new else 'known'} {record.kind} in {record.cell}, "
        f"blame {record.blame}, {count(sighting.ops, 'op')}, met {count(sighting.hits, 'time')}"
    )
    if record.kind != "mismatch":
        yield f"    {record.message}"
    if clue := narrowed_to(record.guilty):
        yield f"    narrowed to: {clue}"
    if record.caveat:
        yield f"    {record.caveat}"
    yield f"    {sighting.path}"


def problem_line(problem: Problem) -> str:
    whose = f"{'known problem' if problem.known else 'PROBLEM'} ({_WHOSE[problem.owner]})"
    return ": ".join(filter(None, [whose, problem.backend, problem.message]))


def problem_lines(summary: Summary) -> Iterator[str]:
    return map(problem_line, summary.problems)


def summary_lines(summary: Summary, status: int) -> Iterator[str]:
    tally, spent, stream = summary.tally, summary.spent, summary.stream
    ran = f"{count(summary.programs, 'program')} in {summary.seconds:.1f} s"
    yield f"{ran}, seed {stream and stream.seed}{', interrupted' * summary.interrupted}"
    yield "Verdicts in each cell, by backend and pipelines (ok: it agreed with the reference):"
    yield from grid(summary.cells)
    if summary.unfinished:
        yield f"{count(summary.unfinished, 'program')} did not get a verdict in every cell"
    for cell in summary.cells:
        if cell.runs > cell.programs:
            yield f"{cell.backend} / {cell.pipeline} made {count(cell.runs, 'run')} of its programs"
    if stream and stream.seeds:
        drawn = count(tally.programs, "program")
        yield f"mutants of the seeds: {tally.mutants} of the {drawn} drawn"
    if summary.avoided:
        runs, faults = summary.avoided.total(), len(summary.avoided)
        yield f"left out {count(runs, 'run')} that looked like {count(faults, 'known fault')}"
    for reason, times in tally.unsupported.most_common():
        yield f"unsupported, {count(times, 'time')}: {reason}"
    if tally.programs and summary.language:
        dropped = tally.dropped_sets / (tally.dropped_sets + tally.input_sets)
        yield (
            f"a program had {tally.ops / tally.programs:.1f} ops and "
            f"{tally.input_sets / tally.programs:.0f} input sets on average; "
            f"{dropped:.0%} of the candidate sets were undefined and dropped"
        )
        yield f"coverage: {tally.coverage.summary(summary.language)}"
        share = spent.compiling / spent.total
        split = f"{share:.0%} in the compilers under test, {1 - share:.0%} in difftest"
        yield f"CPU: {spent.total:.1f} s, {split}"
    for (backend, kind, message, flaky), hits in summary.in_baseline.most_common():
        why = "comes and goes, so not counted" if flaky else "with the baseline too"
        yield f"{why}: {kind} in {backend}, met {count(hits, 'time')}: {message}"
    for sighting in sorted(summary.findings, key=lambda sighting: sighting.new):
        yield from _finding_lines(sighting)
    if summary.pending:
        folder = summary.pending[0].parent
        yield f"{count(len(summary.pending), 'failure')}, unreduced or not repeatable, in {folder}"
    if summary.unsaved:
        yield f"{count(summary.unsaved, 'more failure')} had no room in pending/"
    if summary.unreadable:
        yield f"{count(len(summary.unreadable), 'damaged file')} of the corpus left out"
    yield from problem_lines(summary)
    yield f"{_totals(summary)}. {_CONCLUSIONS[status]} (exit status {status})."
    if new := next((sighting for sighting in summary.findings if sighting.new), None):
        yield f"To see one: {command('run', str(new.path), *bin_flag(new.record.cell.label))}"


def _totals(summary: Summary) -> str:
    new = sum(sighting.new for sighting in summary.findings)
    return f"{count(new, 'new finding')}, {len(summary.findings) - new} known"


class Progress:
    """Call it with the summary as often as you like."""

    def __init__(self) -> None:
        self._live = (
            Live(console=Console(), transient=True, auto_refresh=False)
            if sys.stdout.isatty()
            else None
        )
        self._announced, self._logged = 0, 0.0
        self._troubled: set[str] = set()

    def __enter__(self) -> Self:
        if self._live:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            with suppress(OSError):
                self._live.stop()

    def __call__(self, summary: Summary) -> None:
        for sighting in summary.findings[self._announced :]:
            if sighting.new:
                say(f"found {sighting.path}")
        self._announced = len(summary.findings)
        for label in {problem.backend for problem in summary.problems} - self._troubled:
            self._troubled.add(label)
            say(f"{label} has a problem, which the summary will explain")
        line = (
            f"{summary.seconds:.0f} s: {count(summary.programs, 'program')}, {_totals(summary)}, "
            f"{len(summary.pending)} pending"
        )
        if self._live:
            with suppress(OSError):
                self._live.update(Text(line, no_wrap=True), refresh=True)
        elif summary.seconds - self._logged >= _LOG_SECONDS:
            self._logged = summary.seconds
            say(line)
