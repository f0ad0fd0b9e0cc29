"""The text of a bug report, to go with a backend's reproducer.

Its readers maintain the compiler and do not know difftest, so it has none of our words.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from difftest.engine.backend import Blame
from difftest.ir.printer import format_program
from difftest.ir.tosa_spec import outside_tosa
from difftest.kit import account as accounts
from difftest.kit.account import Account, Export, Listing, Result, Tried
from difftest.kit.lit import Test
from difftest.kit.reproducer import FAULTY, Shown
from difftest.report.definedness import why_defined
from difftest.report.elements import inputs, wrong_results
from difftest.report.versions import Request, Versions
from difftest.report.wording import visible
from difftest.triage.reduce import Failure

_WIDTH = 84
_MOST_ROWS = 6
_LONGEST_INPUT = 2000
_MARKUP = re.compile(r"<(?=[A-Za-z/!])|\*(?! )|\\|\](?=\()")
_MODEL_LABEL = "(This analysis is model-labelled.)"
_MODEL_WROTE = "(A language model wrote this analysis, and no person has verified it.)"
_TAGS = re.compile(r"(?:\[[^]]*\])* ?")


class Report(NamedTuple):
    text: str
    request: Request | None
    """What it says first about filing it. None if it is simply a new fault."""


def fenced(text: str, language: str = "") -> str:
    """A Markdown code block that no text inside it can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _prose(text: str) -> str:
    """Outside code spans, a type such as `tensor<i8>` would be taken for HTML."""
    parts = re.split(r"(`[^`\n]*`)", text)
    parts[::2] = (_MARKUP.sub(r"\\\g<0>", part) for part in parts[::2])
    return "".join(parts)


def _listings(listings: Iterable[Listing]) -> Iterator[str]:
    for name, language, text in listings:
        yield f"{_prose(name)}:" if " " in name else f"`{name}`:"
        yield fenced(text, language)


def _rows(result: Result) -> Iterator[str]:
    """The two values, with a mark under each element that differs."""
    _, wanted, got = result
    if got == accounts.POISON:
        yield from (f"  expected {' '.join(wanted)}", "  observed poison")
        return
    if len(wanted) != len(got):
        yield from (f"  expected {' '.join(wanted)}", f"  observed {' '.join(got)}")
        return
    width = max(map(len, [*wanted, *got]), default=1)
    per_row = _WIDTH // (width + 1)
    starts = sorted({at - at % per_row for at in range(len(got)) if wanted[at] != got[at]})
    for start in starts[:_MOST_ROWS] or [0]:
        row = slice(start, start + per_row)
        if len(wanted) > per_row:
            yield f"  from element {start}:"
        marks = ["^" * width * (a != b) for a, b in zip(wanted[row], got[row], strict=True)]
        for label, items in (("expected", wanted[row]), ("observed", got[row]), ("", marks)):
            if line := f"  {label:8} {' '.join(item.rjust(width) for item in items)}".rstrip():
                yield line


def _values(account: Account) -> Iterator[str]:
    lines = list(account.arguments)
    for result in account.results:
        lines += [f"{result.name}:", *_rows(result)]
    if lines:
        yield fenced("\n".join(lines))


def _test(test: Test, proviso: str) -> Iterator[str]:
    seen = f"It fails on {test.fails_on}." if test.fails_on else "It has not been run."
    yield "### Regression test"
    yield _prose(f"For `{test.path}`. {seen} {test.remark}".strip())
    yield _prose(proviso)
    yield fenced(test.text, "llvm" if test.path.endswith(".ll") else "mlir")


def _folded(summary: str, parts: Iterable[str]) -> list[str]:
    return [f"<details><summary>{summary}</summary>", *parts, "</details>"]


def _plain_account(failure: Failure, blame: Blame, versions: Mapping[str, str]) -> Account:
    """For a backend that gives only files."""
    case, verdict = failure.case, failure.verdict
    text, results = format_program(case.program), []
    if verdict.where:
        case = case.only(*verdict.where)
        observed = [bits[0] for bits in verdict.observed.values] if verdict.observed else []
        results = [
            Result(f"result {wrong.number}, {wrong.type}", *wrong.spelled())
            for wrong in wrong_results(case, observed)
        ]
    tags = "".join(f"[{part}]" for part in blame.name.split(":"))
    construct = accounts.mlir_construct(text)
    said = Listing("It reports this", "", accounts.complaint_in(verdict.message))
    return Account(
        accounts.title(tags, verdict.kind, construct, verdict.diagnostic, ""),
        f"With `{failure.cell.resolved(failure.seed)}`, this computation goes wrong. "
        "It is written here in MLIR, and the attached files hold it as the compiler gets it.",
        [Listing("The computation in MLIR", "mlir", text)],
        "sh run.sh",
        Shown(FAULTY, "", ""),
        [] if results else [said],
        "" if verdict.kind == "mismatch" else "It should compile and run.",
        list(inputs(case, _LONGEST_INPUT)) if verdict.where else [],
        results,
        builds=[Tried(" ".join(each), FAULTY, "fails") for each in list(versions.items())[:1]],
        remarks=[f"{name}: {version}" for name, version in list(versions.items())[1:]],
    )


def bug_report(
    failure: Failure,
    blame: Blame,
    files: Mapping[str, str],
    summary: str = "",
    notes: Mapping[str, Any] | None = None,
    unchecked: Collection[str] = (),
    stand_ins: Collection[str] = (),
) -> Report:
    """`summary` is what a person wrote about the case, and `notes` are the case's.

    `unchecked` names the builds that get through the case and have no assertions, and
    `stand_ins` those that were run through `clang`.
    """
    notes = notes or {}
    if isinstance(files, Export):
        account = files.account
    else:
        account = _plain_account(failure, blame, failure.cell.backend.versions())
    runs = failure.verdict.kind == "mismatch" or bool(account.arguments)
    defined = account.defined or list(why_defined(failure, account.sources[0].text)) * runs
    why = " ".join([*defined, *account.also_defined]).strip()
    versions = Versions(account.builds, notes, unchecked, stand_ins)
    # What follows a semicolon is for the corpus's readers.
    written = summary.partition("; ")[0].removesuffix(".")
    tags = _TAGS.findall(written)[0] or _TAGS.findall(account.title)[0]
    words, request = versions.heading((written or account.title).removeprefix(tags))
    analysis = notes.get("analysis", "").replace(_MODEL_LABEL, _MODEL_WROTE)
    parts = [
        f"# {_prose(tags + words)}",
        f"**{request.lead}** {request.rest}" if request else "",
        _prose(account.opening),
        _prose(outside_tosa(failure.case.program)),
        _prose(notes.get("related", "")),
        "### To reproduce",
        *_listings(account.sources),
        fenced(account.command, "sh"),
        "### Observed and expected",
        *_listings(account.output),
        _prose(account.expected),
        *_values(account),
        *map(_prose, account.remarks),
        _prose(f"By contrast, {account.control}.") if account.control else "",
        *(_folded("How to run it", _listings(account.to_run)) if account.to_run else ()),
        *["### Likely cause", _prose(analysis)] * bool(analysis),
        *["### Why the input is defined" * runs, _prose(why)] * bool(why),
        "### Versions",
        *map(_prose, versions.paragraphs()),
        *(_test(account.test, notes.get("proviso", "")) if account.test else ()),
        f"The attached `run.sh` exits {account.exits}. {_prose(account.script)}".strip(),
    ]
    return Report(visible("\n\n".join(filter(None, parts))) + "\n", request)
