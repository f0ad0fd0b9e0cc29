"""`report`: a page, a job summary or a table, from corpora and campaigns' JSON files."""

from pathlib import Path

import click

from difftest.cli import common
from difftest.files import write_atomically


@click.command()
@click.argument("paths", nargs=-1, type=common.ANY_PATH)
@common.out_option(common.OUTPUT_FILE, "FILE.html, or FILE.md for a summary.")
@click.option("--table", is_flag=True, help="Write a Markdown table of the open cases instead.")
@common.corpus_option("Where the cases are, if no PATH names a folder or a case.")
@common.settings_option
def report(paths: tuple[Path, ...], out: Path, table: bool, corpus: Path, **_: object) -> int:
    """Write one page on corpora and campaigns, with what is new first.

    A PATH is a case file, a file from --json, or a folder that holds them.
    """
    from difftest.report.digest import read_digest
    from difftest.report.findings_table import findings_table, open_cases
    from difftest.report.html import page
    from difftest.report.markdown import job_summary
    from difftest.report.terminal import say
    from difftest.report.wording import count

    suffixes = (".md",) if table else (".html", ".md")
    if out.suffix not in suffixes:
        raise click.BadParameter(f"it must end in {' or '.join(suffixes)}", param_hint="--out")
    digest = read_digest(paths, corpus)
    for damage in digest.unreadable:
        common.complain(f"left out of the report: {damage}")
    if table:
        cases = open_cases(digest)
        headline, text = count(len(cases), "open case"), findings_table(cases, out.parent)
    else:
        headline = digest.headline
        text = page(digest) if out.suffix == ".html" else job_summary(digest)
    write_atomically(out, text)
    say(f"{headline}; wrote {out}")
    return common.FINE
