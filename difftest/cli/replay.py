"""`replay`: the regression gate over a corpus, with one build of each compiler or with several."""

import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from difftest.cli import cases, common
from difftest.errors import UserError

if TYPE_CHECKING:
    from difftest.campaign.check import Result
    from difftest.campaign.plan import Rig
    from difftest.campaign.summary import Summary
    from difftest.corpus.store import Entry

_BISECT_STATUS = {"right": 0, "wrong": 1, "cannot tell": 125}
_NOW_PASSING = "now passing"


def _known_as(result: "Result") -> str:
    if result.check.entry.is_muted:
        return "muted"
    return "old" if result.in_baseline else "flaky" if result.flaky else "known"


def _replay_outcome(results: list["Result"], update: bool) -> str:
    """Prints what there is to say of one case, and returns the word that counts it."""
    from difftest.corpus.store import mark_fixed
    from difftest.report.checks import case_lines, cell_name
    from difftest.report.terminal import say

    entry, failures = results[0].check.entry, [r for r in results if r.verdict.failed]
    news = [failure for failure in failures if not failure.is_known]
    if failures and not news:
        first, too = failures[0], ", with the baseline too" * bool(failures[0].in_baseline)
        word = _known_as(first)
        say(f"{entry.file.name}: {word} {first.verdict.kind} in {cell_name(first)}{too}")
        return word
    if news and news[0].in_baseline is False:
        say(f"{entry.file.name}: fails, and does not with the baseline")
    elif news and entry.is_open and entry.record:
        was = f"{entry.record.kind}: {entry.record.message}".rstrip(": ")
        say(f"{entry.file.name}: fails in a new way; it was filed as {was}")
    if news or not any(result.verdict.kind == "ok" for result in results):
        say("\n".join(case_lines(news or results)))
        return "failed" if news else "unsupported"
    if not (entry.is_open and results[0].check.recorded):
        return "passed"
    if update:
        mark_fixed(entry.file)
    advice = "marked fixed" if update else "--update marks it fixed"
    say(f"{entry.file.name}: now passes in {cell_name(results[0])}; {advice}")
    return _NOW_PASSING


def _replay(rig: "Rig", entries: list["Entry"], update: bool) -> "Summary":
    from difftest.campaign.check import Planner, run_checks
    from difftest.report.checks import by_case, summarise
    from difftest.report.terminal import grid, say
    from difftest.report.wording import count

    checks, skips = Planner(rig).for_replay(entries)
    checked = run_checks(rig, checks, doubt_passes=True)
    words = {
        own[0].check.entry.file.name: _replay_outcome(own, update)
        for own in by_case(checked.results)
    }
    outcomes = Counter(words.values())
    for entry, reason in skips:
        say(f"{entry.file.name}: skipped: {reason}")
        outcomes["skipped"] += 1
    if stopped := len(entries) - outcomes.total():
        outcomes["not run"] = stopped
    skipped = {entry.file.name: reason for entry, reason in skips}
    summary = summarise(checked, 0, open_is_known=True, skipped=skipped)
    summary.now_passing = [name for name, word in words.items() if word == _NOW_PASSING]
    say("\n".join(grid(summary.cells)))
    tally = ", ".join(f"{number} {word}" for word, number in outcomes.items())
    say(f"{count(len(entries), 'case')}: {tally}")
    return summary


def _on_builds(rigs: list["Rig"], entries: list["Entry"], update: bool) -> "Summary":
    from difftest.campaign.check import Checked, Planner, run_checks
    from difftest.engine.problem import Problem
    from difftest.report.builds import build_lines, record_builds, tabulate
    from difftest.report.checks import case_lines, summarise
    from difftest.report.terminal import say

    checked, by_folder = Checked([], []), {}
    for rig in rigs:
        checks, skips = Planner(rig).for_replay(entries)
        results, problems = run_checks(rig, checks, doubt_passes=True)
        if not (results or problems):
            why = "".join(f": {reason}" for _, reason in skips[:1])
            problems = [Problem(f"--bin {rig.bin}", "host", f"no case ran with it{why}")]
        by_folder[str(rig.bin)] = results
        checked.results.extend(results)
        checked.problems.extend(problems)
    for result in checked.results:
        if result.verdict.failed and not result.is_known:
            say("\n".join(case_lines([result])))
    summary = summarise(checked, 0, open_is_known=True)
    summary.builds = tabulate(entries, by_folder)
    say("\n".join(build_lines(summary.builds, by_folder)))
    if update:
        record_builds(entries, by_folder)
    return summary


def _bisect(rig: "Rig", paths: tuple[Path, ...], function: str | None) -> int:
    """git takes any other status below 128 for a bad commit, so every error gives 125."""
    from difftest.campaign.builds import presence
    from difftest.report.checks import case_lines
    from difftest.report.terminal import problem_line, say

    try:
        results, problems = cases.run_entries(rig, cases.load(paths, function))
    except UserError as error:
        say(f"cannot tell: {error}")
        return _BISECT_STATUS["cannot tell"]
    verdict = "cannot tell" if problems else presence(results)
    lines = [line for result in results for line in case_lines([result])]
    say("\n".join([*lines, *map(problem_line, problems), verdict]))
    return _BISECT_STATUS[verdict]


@click.command()
@click.argument("paths", nargs=-1, type=common.ANY_PATH)
@click.option(
    "--update",
    is_flag=True,
    help="Mark the open cases that now pass as fixed. With --bin, record each build's result.",
)
@click.option(
    "--bin",
    "folders",
    type=common.tool_folder,
    metavar="DIR",
    multiple=True,
    help="Run the cases with the tools in DIR; repeatable.",
)
@common.baseline_option
@click.option("--bisect", is_flag=True, help="Exit 0, 1 or 125 for one case, for git bisect run.")
@common.corpus_option("What to replay if no PATH is given.")
@common.cell_options
@common.function_option
@common.output_options
def replay(
    paths: tuple[Path, ...],
    update: bool,
    folders: tuple[str, ...],
    bisect: bool,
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
    started, rig = time.monotonic(), common.make_rig(**given)
    rigs = [replace(rig, bin=folder) for folder in dict.fromkeys(folders)]
    if bisect and (len(paths) != 1 or rigs[1:] or update or rig.baseline):
        raise click.UsageError("--bisect takes one case, at most one --bin, and no other mode")
    if bisect:
        return _bisect(rigs[0] if rigs else rig, paths, function)
    entries = cases.load(paths or (corpus,), function)
    summary = _on_builds(rigs, entries, update) if rigs else _replay(rig, entries, update)
    summary.seconds = time.monotonic() - started
    return common.finish(summary, json_path, junit_path)
