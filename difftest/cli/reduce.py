"""`reduce`: a failing case, made as small as it will go."""

import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from difftest.cli import cases, common
from difftest.errors import UserError
from difftest.files import write_atomically

if TYPE_CHECKING:
    from difftest.corpus.record import Record
    from difftest.corpus.store import CaseText, Entry
    from difftest.ir.case import Case

_OUTDATED_NOTES = {
    "observed",
    "failing-run",
    "right",
    "builds",
    "versions",
    "pending",
    "junk",
    "learned-timeout",
}
"""Like a record's own fields, they describe the failure as it was before reduction."""


def _with_users_words(earlier: "Entry", case: "Case", record: "Record") -> "CaseText":
    """The reduced case, with the earlier one's other notes, and its title if that was rewritten."""
    from difftest.corpus.store import case_text, written_title

    file, title = earlier.file, written_title(earlier)
    outdated = _OUTDATED_NOTES | (vars(record).keys() - {"details"})
    kept = {key: note for key, note in file.notes.items() if key not in outdated}
    return case_text(case, replace(record, details={**record.details, **kept}), title=title)


@click.command()
@click.argument("file", type=common.FILE)
@common.out_option(common.OUTPUT_FILE, "Where to write the reduced case.")
@common.reduce_time_option
@common.cell_options
@common.bin_option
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
    from difftest.campaign.confirm import UnrepeatableError, confirm
    from difftest.campaign.summary import Sighting
    from difftest.report.checks import cell_name, summarise
    from difftest.report.difference import describe
    from difftest.report.terminal import say
    from difftest.report.wording import count
    from difftest.triage.finding import reduce_and_blame

    started, rig = time.monotonic(), common.make_rig(**given)
    entries = cases.load((file,), function)
    source = entries[0].file
    if source.name != str(source.path) and out.exists() and out.samefile(source.path):
        raise UserError(f"{out}: its other sections would be lost; write to another file")
    checked = cases.run_entries(rig, entries)
    summary = summarise(checked, 0, open_is_known=False)
    if failed := cases.first_failure(file, checked):
        try:
            with rig.session() as session, rig.session() as confirming:
                finding = reduce_and_blame(session, failed.failure, reduce_time)
                record = confirm(rig, session, confirming, finding, failed.check.label)
        except UnrepeatableError as error:
            raise UserError(f"{file}: {error}, so nothing was written") from None
        case, verdict = finding.failure.case, finding.failure.verdict
        write_atomically(out, _with_users_words(failed.check.entry, case, record).text)
        say(describe(case, verdict))
        say(f"{verdict.kind} in {cell_name(failed)}, blame {finding.blame.name}")
        if record.caveat:
            say(record.caveat)
        before = failed.failure.case.program.size
        ending = "" if finding.complete else "; the time ran out, and --reduce-time gives more"
        say(f"{count(before, 'op')} to {case.program.size}, in {out}{ending}")
        summary.findings = [
            Sighting(out, record, case.program.size, new=True, hits=1, blame=finding.blame)
        ]
    summary.seconds = time.monotonic() - started
    return common.finish(summary, json_path, junit_path)
