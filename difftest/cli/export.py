"""`export`: a failing case as a reproducer for the compiler's maintainers."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from difftest.cli import cases, common
from difftest.errors import UserError
from difftest.files import write_atomically

_BUILD = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("file", type=common.FILE)
@common.out_option(common.OUTPUT_FOLDER, "The folder to write to.")
@click.option(
    "--try",
    "others",
    type=_BUILD,
    multiple=True,
    metavar="DIR",
    help="The bin folder of another build, to try the report's input on. Repeatable.",
)
@click.option(
    "--right",
    type=_BUILD,
    metavar="DIR",
    help="As --try, for a build that must be right. The regression test then checks its code.",
)
@common.cell_options
@common.bin_option
@common.function_option
def export(
    file: Path,
    out: Path,
    others: tuple[Path, ...],
    right: Path | None,
    function: str | None,
    **given: Any,
) -> int:
    """Write a reproducer that needs only the compiler's own tools."""
    from difftest.corpus.record import read_details
    from difftest.corpus.store import written_name, written_title
    from difftest.engine.trial import Trial
    from difftest.kit.account import Export
    from difftest.kit.reproducer import FAULTY
    from difftest.report.builds import STAND_INS, noted_builds, unchecked_builds
    from difftest.report.reproducer import bug_report
    from difftest.report.terminal import say
    from difftest.report.versions import with_other_builds
    from difftest.triage import blame as blaming
    from difftest.triage.fingerprint import OUR_PASS
    from difftest.triage.reduce import with_one_set
    from difftest.triage.telling import for_export

    rig = common.make_rig(**given)
    failed = cases.first_failure(file, cases.run_entries(rig, cases.load((file,), function)))
    if failed is None:
        raise UserError(f"{file}: there is no fault to export")
    with rig.session() as session:
        failure = for_export(session, with_one_set(session, failed.failure))
        guilty, backend = blaming.blame(session, failure), failure.cell.backend
        if guilty.name.startswith(OUR_PASS):
            raise UserError(
                f"{file}: the fault is in {guilty.name}, not in a compiler; see difftest blame"
            )
        evidence = session.evidence(
            failure.cell, Trial(failure.case, failure.seed), failure.verdict
        )
        exported = backend.export(evidence, guilty)
    if isinstance(exported, Export) and exported.account.try_build:
        exported = with_other_builds(exported, others, right)
    elif right or others:
        raise UserError(f"{file}: {backend.label} cannot try another build's folder")
    entry = failed.check.entry
    if isinstance(exported, Export) and (test := exported.account.test):
        named = test.named(words) if (words := written_name(entry)) else test
        exported = exported.with_account(replace(exported.account, test=named))
    summary = written_title(entry) or ""
    notes, unchecked = read_details(entry.file), unchecked_builds(entry.file)
    stand_ins = noted_builds(entry.file, STAND_INS)
    report = bug_report(failure, guilty, exported, summary, notes, unchecked, stand_ins)
    files = {**exported, "REPORT.md": report.text}
    for name, text in files.items():
        write_atomically(out / name, text)
    (out / "run.sh").chmod(0o755)
    say(f"blame {guilty.name}; wrote {', '.join(files)} to {out}")
    if report.request:
        say(str(report.request))
    if isinstance(exported, Export) and (shown := exported.account.shown).status != FAULTY:
        why = next(reversed(shown.log.splitlines()), "it passes")
        say(f"run.sh does not show the fault here, so the report is not ready to send: {why}")
    return common.FINE
