"""`blame`: where a failing case first goes wrong."""

from pathlib import Path
from typing import Any

import click

from difftest.cli import cases, common


@click.command()
@click.argument("file", type=common.FILE)
@common.cell_options
@common.bin_option
@common.function_option
def blame(file: Path, function: str | None, **given: Any) -> int:
    """Name the pass where a failing case first goes wrong.

    Prints the IR before and after that pass, and the nearest cells that are right.
    """
    from difftest.report.checks import cell_name
    from difftest.report.terminal import say
    from difftest.report.wording import narrowed_to
    from difftest.triage import blame as blaming

    rig = common.make_rig(**given)
    failed = cases.first_failure(file, cases.run_entries(rig, cases.load((file,), function)))
    if failed is None:
        return common.FINE
    with rig.session() as session:
        guilty = blaming.blame(session, failed.failure)
        right = blaming.right_cells(session, failed.failure, rig.settings)
    for side, text in (("before", guilty.before), ("after", guilty.after)):
        if text:
            say(f"// ----- {side} {guilty.name}\n{text}")
    say(f"{failed.verdict.kind} in {cell_name(failed)}, blame {guilty.name}")
    if clue := narrowed_to(guilty):
        say(f"narrowed to: {clue}")
    for cell in right:
        say(f"right in {cell}")
    return common.DISAGREEMENT
