"""`triage`: look through a corpus's findings, and record what a person decides about them."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from difftest.cli import common
from difftest.errors import UserError

if TYPE_CHECKING:
    from difftest.corpus.casefile import CaseFile
    from difftest.corpus.decisions import Action
    from difftest.report.digest import FaultGroup

_corpus_options = common.stacked(
    common.corpus_option("Where the findings are."), common.settings_option
)


def _text(given: str) -> str:
    if not given.strip():
        raise ValueError("it is empty")
    return given.strip()


def _faults(corpus: Path) -> list["FaultGroup"]:
    from difftest.report.digest import read_digest

    if not corpus.is_dir():
        raise UserError(f"{corpus}: there is no such folder; --corpus names another")
    digest = read_digest([], corpus)
    for damage in digest.unreadable:
        common.complain(f"left out: {damage}")
    return [fault for fault in digest.faults if fault.lead.file]


def _find(faults: list["FaultGroup"], name: str) -> tuple["FaultGroup", "CaseFile"]:
    from difftest.corpus.decisions import case_id

    filed = [(fault, case.file) for fault in faults for case in fault.cases if case.file]
    matches = [each for each in filed if each[1].path.resolve() == Path(name).resolve()] or [
        (fault, file)
        for fault, file in filed
        if name and (case_id(file).startswith(name) or file.path.name.startswith(name))
    ]
    paths = list(dict.fromkeys(str(file.path) for _, file in matches))
    if not paths:
        raise UserError(f"{name}: no finding has this ID or name; see `difftest triage list`")
    if paths[1:]:
        raise UserError(f"{name}: it could be any of {', '.join(paths)}")
    return matches[0]


def _record(*decided: tuple["CaseFile", "Action", str]) -> int:
    from difftest.corpus.decisions import decide
    from difftest.report.terminal import say

    paths = [str(decide(*each)) for each in decided]
    say(f"to undo this, delete {' and '.join(paths)}")
    return common.FINE


@click.group()
def triage() -> None:
    """List findings, and merge, mute, link or annotate them.

    A FINDING is a case's path, or the start of its ID or of its file's name.
    """


@triage.command("list")
@_corpus_options
def list_(corpus: Path, **_: object) -> int:
    """Print a line for each fault, with wrong values first."""
    from difftest.report.terminal import say
    from difftest.report.triage import list_lines

    say("\n".join(list_lines(_faults(corpus))))
    return common.FINE


@triage.command()
@click.argument("finding")
@_corpus_options
def show(finding: str, corpus: Path, **_: object) -> int:
    """Print a finding, and what has been decided about it."""
    from difftest.report.terminal import say
    from difftest.report.triage import show_lines

    say("\n".join(show_lines(*_find(_faults(corpus), finding))))
    return common.FINE


@triage.command()
@click.argument("finding")
@click.argument("other", metavar="FINDING")
@_corpus_options
def merge(finding: str, other: str, corpus: Path, **_: object) -> int:
    """Count two findings as one fault. Both files stay."""
    from difftest.corpus.decisions import case_id

    faults = _faults(corpus)
    one, two = (_find(faults, name)[1] for name in (finding, other))
    if case_id(one) == case_id(two):
        raise UserError(f"{finding} and {other} are the same case")
    return _record((one, "merge", case_id(two)), (two, "merge", case_id(one)))


@triage.command()
@click.argument("finding")
@click.argument("reason", type=_text)
@_corpus_options
def mute(finding: str, reason: str, corpus: Path, **_: object) -> int:
    """Keep a finding from counting as new, or failing a replay."""
    return _record((_find(_faults(corpus), finding)[1], "mute", reason))


@triage.command()
@click.argument("finding")
@click.argument("url", type=_text)
@_corpus_options
def link(finding: str, url: str, corpus: Path, **_: object) -> int:
    """Give the address of a finding's upstream report."""
    return _record((_find(_faults(corpus), finding)[1], "link", url))


@triage.command()
@click.argument("finding")
@click.argument("text", type=_text)
@_corpus_options
def note(finding: str, text: str, corpus: Path, **_: object) -> int:
    """Add a remark to a finding."""
    return _record((_find(_faults(corpus), finding)[1], "note", text))
