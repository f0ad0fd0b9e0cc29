"""The results of running case files, as lines and as a summary."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from textwrap import indent

from difftest.campaign.check import Checked, Result
from difftest.campaign.summary import CellCount, Sighting, Summary
from difftest.corpus.record import Record
from difftest.engine.problem import Problem
from difftest.ir.tosa_spec import outside_tosa
from difftest.report.difference import describe
from difftest.report.wording import count


def by_case(results: Sequence[Result]) -> list[list[Result]]:
    grouped: dict[str, list[Result]] = {}
    for result in results:
        grouped.setdefault(result.check.entry.file.name, []).append(result)
    return list(grouped.values())


def cell_name(result: Result) -> str:
    return f"{result.check.label} / {result.check.cell.pipeline.name}"


def case_lines(results: Sequence[Result]) -> Iterator[str]:
    """One case's results. Cells that say the same thing share one account."""
    file = results[0].check.entry.file
    accounts: dict[tuple[str, str], list[str]] = {}
    for result in results:
        verdict, compiled = result.verdict, result.check.cell.backend.compile_only
        kind: str = "compiled" if verdict.kind == "ok" and compiled else verdict.kind
        account = describe(file.case, verdict) if verdict.failed else verdict.message
        accounts.setdefault((kind, account), []).append(cell_name(result))
    for (kind, account), cells in accounts.items():
        few = len(cells) == 1 or kind not in ("ok", "compiled")
        yield f"{file.name}: {kind} in {'; '.join(cells) if few else count(len(cells), 'cell')}"
        if account:
            yield indent(account, "    ")
    caveat = outside_tosa(file.case.program)
    if caveat and any(result.verdict.failed for result in results):
        yield f"    {caveat}"


def sighting(result: Result, new: bool) -> Sighting:
    entry, failure = result.check.entry, result.failure
    recorded = entry.record if result.check.recorded else None
    record = Record.of(failure)
    if recorded:
        record = replace(record, cell=recorded.cell, blame=recorded.blame)
    return Sighting(entry.file.path, record, failure.case.program.size, new, hits=1)


def summarise(
    checked: Checked, seconds: float, open_is_known: bool, skipped: Mapping[str, str] = {}
) -> Summary:
    results = checked.results
    cells: dict[str, CellCount] = {}
    summary = Summary([], seconds=seconds, programs=len(by_case(results)), skipped=dict(skipped))
    for result in results:
        cell = cells.setdefault(cell_name(result), CellCount.of(result.check.cell))
        cell.backend = result.check.label
        cell.verdicts[result.verdict.kind] += 1
        if result.verdict.kind == "unsupported":
            summary.tally.unsupported[result.verdict.message] += 1
        elif result.verdict.failed:
            summary.findings.append(sighting(result, not (open_is_known and result.is_known)))
    summary.cells = list(cells.values())
    for problem in checked.problems:
        summary.add_problem(problem)
    for label in dict.fromkeys(r.check.label for r in results if not r.check.recorded):
        if not (
            summary.count(label, "ok") or summary.failures(label) or summary.has_problem(label)
        ):
            summary.add_problem(summary.took_no_program(label))
    if not summary.problems and all(result.verdict.kind == "unsupported" for result in results):
        cause = "no case ran, since this host skipped each one or its cell did not take it"
        summary.add_problem(Problem("", "host", cause))
    return summary
