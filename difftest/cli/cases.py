"""Loads the cases that a command names, and runs them."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from difftest.cli.common import on_command_line
from difftest.errors import UserError

if TYPE_CHECKING:
    from difftest.campaign.check import Checked, Result
    from difftest.campaign.plan import Rig
    from difftest.corpus.store import Entry


def _entries(path: Path, function: str | None) -> list["Entry"]:
    """`FILE:LINE` is one section, by the name that every command gives it."""
    from difftest.corpus.store import load_entries

    section = re.fullmatch(r"(.+):\d+", str(path), re.DOTALL)
    if not section or path.exists():
        return load_entries([path], function)
    entries = load_entries([Path(section[1])], function)
    chosen = [entry for entry in entries if entry.file.name == str(path)]
    if not chosen:
        names = ", ".join(entry.file.name for entry in entries)
        raise UserError(f"{path}: no case has this name; there are {names}")
    return chosen


def load(paths: tuple[Path, ...], function: str | None) -> list["Entry"]:
    entries = {entry.file.name: entry for path in paths for entry in _entries(path, function)}
    if not entries:
        raise UserError(f"there is no .mlir file in {', '.join(map(str, paths))}")
    return list(entries.values())


def run_entries(rig: "Rig", entries: list["Entry"]) -> "Checked":
    """In their recorded cells, except as -b and -p say otherwise."""
    from difftest.campaign.check import Planner, run_checks

    planner = Planner(rig)
    overrides = on_command_line("backends"), on_command_line("pipelines")
    return run_checks(rig, [c for entry in entries for c in planner.overriding(entry, *overrides)])


def first_failure(file: Path, checked: "Checked") -> "Result | None":
    """Says so if there is none, or if it leaves other failing sections out."""
    from difftest.engine.problem import ProblemError
    from difftest.report.checks import cell_name
    from difftest.report.terminal import say
    from difftest.report.wording import count

    results, problems = checked
    failures = [result for result in results if result.verdict.failed]
    if problems and not failures:
        raise ProblemError(problems[0])
    if not failures:
        refusals = [r.verdict.message for r in results if r.verdict.kind == "unsupported"]
        cells = count(len(set(map(cell_name, results))), "cell")
        say(f"{file} does not fail in {cells}; -b and -p choose others")
        for reason in dict.fromkeys(refusals):
            say(f"unsupported, {count(refusals.count(reason), 'time')}: {reason}")
        return None
    taken, *others = dict.fromkeys(result.check.entry.file.name for result in failures)
    if taken != str(file):
        say(f"taking {taken}, the first section that fails")
    for other in others:
        say(f"{other} fails too; give that name to take it")
    return failures[0]
