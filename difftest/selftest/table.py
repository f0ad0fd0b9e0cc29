"""The self-test's results as lines of text."""

from difftest.selftest.hunt import Budget, Result
from difftest.selftest.plant import PlantedFault
from difftest.selftest.score import SOON, Summary

_ROW = "{:<27} {:>4} {:<6} {:>8} {:>7} {:>3} {:>4} {:>5}  {}"
HEADER = _ROW.format(
    "fault", "seed", "found", "programs", "seconds", "ops", "hits", "files", "blame"
)


def format_fault(fault: PlantedFault) -> str:
    return f"{fault.name:<27} {fault.real.name:<18} {fault.summary}"


def format_result(result: Result) -> str:
    search = (result.programs, f"{result.seconds:.2f}")
    if not result.found:
        return _ROW.format(result.fault, result.seed, "MISSED", *search, *"----")
    blame = f"{result.blame}{'' if result.blame_is_right else ' (wrong)'}"
    counts = (result.ops, result.hits, len(result.files))
    return _ROW.format(result.fault, result.seed, "yes", *search, *counts, blame)


def format_summary(summary: Summary, budget: Budget) -> str:
    lines = [
        f"found: {summary.found} of {summary.hunts}, {summary.found_soon} within {SOON} programs"
    ]
    if summary.found:
        lines += [
            f"programs needed: median {summary.median_programs:g}, most {summary.most_programs}",
            f"reduced ops: median {summary.median_ops:g}",
            f"blame right: {summary.blamed_rightly} of {summary.found}",
            f"files after {budget.further} further programs: median {summary.median_files:g}",
        ]
    return "\n".join(lines)
