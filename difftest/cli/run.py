"""`run`: case files through cells, with what differs."""

import time
from pathlib import Path
from typing import Any

import click

from difftest.cli import cases, common


@click.command()
@click.argument("files", nargs=-1, required=True, type=common.ANY_PATH)
@common.cell_options
@common.bin_option
@common.function_option
@common.output_options
def run(
    files: tuple[Path, ...],
    function: str | None,
    json_path: Path | None,
    junit_path: Path | None,
    **given: Any,
) -> int:
    """Run cases, and show which elements differ.

    A filed case runs in its recorded cell, and any other in the selected cells. -b and -p replace
    the recorded backend and pipeline. FILE:LINE is the section that starts at that line.
    """
    from difftest.report.checks import by_case, case_lines, summarise
    from difftest.report.terminal import say

    started = time.monotonic()
    checked = cases.run_entries(common.make_rig(**given), cases.load(files, function))
    for own in by_case(checked.results):
        say("\n".join(case_lines(own)))
    summary = summarise(checked, time.monotonic() - started, open_is_known=False)
    return common.finish(summary, json_path, junit_path)
