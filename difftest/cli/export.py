"""The commands on one failing case: `reduce`, `blame` and `export`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from difftest.cli import common
from difftest.cli.common import FILE, OUTPUT_FILE, OUTPUT_FOLDER
from difftest.cli.replay import load, run_entries
from difftest.errors import UserError
from difftest.files import write_atomically

if TYPE_CHECKING:
    from difftest.campaign.check import Result
    from difftest.campaign.plan import Rig


def _first_failure(
    rig: "Rig", file: Path, function: str | None
) -> tuple["Result | None", list["Result"]]:
    from difftest.report.terminal import count, say

    results = run_entries(rig, load((file,), function))
    failed = next((result for result in results if result.verdict.failed), None)
    if failed is None:
        say(f"{file} does not fail in {count(len(results), 'cell')}; -b and -p choose others")
    return failed, results


@click.command()
@click.argument("file", type=FILE)
@click.option(
    "-o", "--out", type=OUTPUT_FILE, required=True, help="Where to write the reduced case."
)
@common.reduce_time_option
@common.cell_options
@common.function_option
@common.output_options
def reduce(
    file: Path,
    out: Path,
    reduce_time: float,
    function: str | None,
    json_path: Path | None,
    junit_path: Path | None,
    **given: Any,
) -> int:
    """Minimise a failing case in the first cell where it fails.

    Exits 1 once the reduced case is written, and 0 if the case does not fail.
    """
    from difftest.campaign.confirm import confirm
    from difftest.campaign.summary import Sighting
    from difftest.report.checks import cell_name, summarise
    from difftest.report.difference import describe
    from difftest.report.terminal import count, say
    from difftest.triage.study import study

    started, rig = time.monotonic(), common.make_rig(**given)
    failed, results = _first_failure(rig, file, function)
    summary = summarise(results, 0, open_is_known=False)
    if failed:
        with rig.session() as session:
            finding = study(session, failed.failure, reduce_time)
        earlier = failed.check.entry.record
        kept = (
            {"origin": earlier.details["origin"]} if earlier and "origin" in earlier.details else {}
        )
        saved = confirm(rig, finding, float("inf"), failed.check.label, **kept)
        if saved is None:
            raise UserError(
                f"{file}: the failure does not repeat once reduced, so nothing was written"
            )
        write_atomically(out, saved[0].text)
        case, verdict = finding.failure.case, finding.failure.verdict
        say(describe(case, verdict))
        say(f"{verdict.kind} in {cell_name(failed)}, blame {finding.blame.name}")
        before = failed.failure.case.program.size
        ending = "" if finding.complete else "; the time ran out, and --reduce-time gives more"
        say(f"{count(before, 'op')} to {case.program.size}, in {out}{ending}")
        summary.findings = [
            Sighting(out, saved[1], case.program.size, True, 1, blame=finding.blame)
        ]
    summary.seconds = time.monotonic() - started
    common.write_reports(summary, json_path, junit_path)
    return common.DISAGREEMENT if failed else common.FINE


@click.command()
@click.argument("file", type=FILE)
@common.cell_options
@common.function_option
def blame(file: Path, function: str | None, **given: Any) -> int:
    """Name where a failing case first goes wrong, with the IR before and after."""
    from difftest.report.checks import cell_name
    from difftest.report.terminal import say
    from difftest.triage import blame as blaming

    rig = common.make_rig(**given)
    failed, _ = _first_failure(rig, file, function)
    if failed is None:
        return common.FINE
    with rig.session() as session:
        guilty = blaming.blame(session, failed.failure)
        right = blaming.right_cells(session, failed.failure, rig.settings)
    for side, text in (("before", guilty.before), ("after", guilty.after)):
        if text:
            say(f"// ----- {side} {guilty.name}\n{text}")
    say(f"{failed.verdict.kind} in {cell_name(failed)}, blame {guilty.name}")
    say("\n".join(f"right in {cell}" for cell in right))
    return common.DISAGREEMENT


@click.command()
@click.argument("file", type=FILE)
@click.option("--out", type=OUTPUT_FOLDER, required=True, help="The folder to write to.")
@common.cell_options
@common.function_option
def export(file: Path, out: Path, function: str | None, **given: Any) -> int:
    """Write a reproducer and a report that need only the compiler's own tools."""
    from difftest.engine.trial import Trial
    from difftest.report.reproducer import bug_report
    from difftest.report.terminal import say
    from difftest.triage import blame as blaming
    from difftest.triage.reduce import with_one_set
    from difftest.triage.signature import OUR_PASS

    rig = common.make_rig(**given)
    failed, _ = _first_failure(rig, file, function)
    if failed is None:
        raise UserError(f"{file}: there is no fault to export")
    with rig.session() as session:
        failure = with_one_set(session, failed.failure)
        guilty, backend = blaming.blame(session, failure), failure.cell.backend
        if guilty.name.startswith(OUR_PASS):
            raise UserError(
                f"{file}: the fault is in {guilty.name}, not in a compiler; see difftest blame"
            )
        evidence = session.evidence(
            failure.cell, Trial(failure.case, failure.seed), failure.verdict
        )
        files = dict(backend.export(evidence, guilty))
        right = blaming.right_cells(session, failure, rig.settings)
    files["REPORT.md"] = bug_report(failure, guilty, right, backend.versions(), list(files))
    for name, text in files.items():
        write_atomically(out / name, text)
    (out / "run.sh").chmod(0o755)
    say(f"blame {guilty.name}; wrote {', '.join(files)} to {out}")
    return common.FINE
