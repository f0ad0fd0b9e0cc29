"""`replay`: the regression gate over a corpus."""

import time
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from difftest.cli import cases, common

if TYPE_CHECKING:
    from difftest.campaign.check import Result


def _replay_outcome(results: list["Result"], update: bool) -> str:
    """Prints what there is to say of one case, and returns the word that counts it."""
    from difftest.corpus.store import mark_fixed
    from difftest.report.checks import case_lines, cell_name
    from difftest.report.terminal import say

    entry, failures = results[0].check.entry, [r for r in results if r.verdict.failed]
    if failures and all(failure.is_known for failure in failures):
        word = "muted" if entry.is_muted else "flaky" if failures[0].flaky else "known"
        say(f"{entry.file.name}: {word} {failures[0].verdict.kind} in {cell_name(failures[0])}")
        return word
    if failures and entry.is_open and entry.record:
        was = f"{entry.record.kind}: {entry.record.message}".rstrip(": ")
        say(f"{entry.file.name}: fails in a new way; it was filed as {was}")
    if failures or not any(result.verdict.kind == "ok" for result in results):
        say("\n".join(case_lines(failures or results)))
        return "failed" if failures else "unsupported"
    if not (entry.is_open and results[0].check.recorded):
        return "passed"
    if update:
        mark_fixed(entry.file)
    advice = "marked fixed" if update else "--update marks it fixed"
    say(f"{entry.file.name}: now passes in {cell_name(results[0])}; {advice}")
    return "now passing"


@click.command()
@click.argument("paths", nargs=-1, type=common.ANY_PATH)
@click.option("--update", is_flag=True, help="Mark the open cases that now pass as fixed.")
@common.corpus_option("What to replay if no PATH is given.")
@common.cell_options
@common.function_option
@common.output_options
def replay(
    paths: tuple[Path, ...],
    update: bool,
    corpus: Path,
    function: str | None,
    json_path: Path | None,
    junit_path: Path | None,
    **given: Any,
) -> int:
    """Run the corpus as a regression gate.

    It fails if a fixed or an unfiled case fails, or if an open one fails in a new way. A filed case
    runs in its recorded cell, and any other in the selected cells.
    """
    from difftest.campaign.check import Planner, run_checks
    from difftest.report.checks import by_case, summarise
    from difftest.report.terminal import grid, say
    from difftest.report.wording import count

    started, rig = time.monotonic(), common.make_rig(**given)
    entries = cases.load(paths or (corpus,), function)
    checks, skips = Planner(rig).for_replay(entries)
    checked = run_checks(rig, checks, doubt_passes=True)
    outcomes = Counter(_replay_outcome(own, update) for own in by_case(checked.results))
    for entry, reason in skips:
        say(f"{entry.file.name}: skipped: {reason}")
        outcomes["skipped"] += 1
    if stopped := len(entries) - outcomes.total():
        outcomes["not run"] = stopped
    skipped = {entry.file.name: reason for entry, reason in skips}
    summary = summarise(checked, time.monotonic() - started, open_is_known=True, skipped=skipped)
    say("\n".join(grid(summary.cells)))
    tally = ", ".join(f"{number} {word}" for word, number in outcomes.items())
    say(f"{count(len(entries), 'case')}: {tally}")
    return common.finish(summary, json_path, junit_path)
