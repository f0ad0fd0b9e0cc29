"""The text of a bug report, to go with a backend's reproducer.

Its readers maintain the compiler and do not know difftest, so it has none of our words.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from difftest.campaign.builds import came_between, fixed_in, in_order, release_of
from difftest.engine.backend import Blame
from difftest.ir.printer import format_program
from difftest.ir.tosa_spec import outside_tosa
from difftest.kit import account as accounts
from difftest.kit.account import Account, Export, Listing, Result, Test
from difftest.kit.reproducer import FAULTY, LOCAL, Shown
from difftest.report.definedness import why_defined
from difftest.report.elements import inputs, wrong_results
from difftest.report.wording import visible
from difftest.triage.reduce import Failure

_WIDTH = 84
_MOST_ROWS = 6
_LONGEST_INPUT = 2000
_MARKUP = re.compile(r"<(?=[A-Za-z/!])|\*(?! )|\\|\](?=\()")
_CITES = re.compile(r"https?://|\b(?:issue|pull request) #?\d")
_PRESENCE = {"wrong": "fails too", "right": "is right"}
_UNCHECKED = "compiles it, but has no assertions, so the fault may still be there"
_STAND_IN = " (`clang -cc1` in place of `opt` and `llc`)"
_PRODUCTS = {
    "llvm": "LLVM",
    "mlir-opt": "MLIR",
    "iree-opt": "IREE's build of MLIR",
    "iree-compile": "IREE",
}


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


def _named(build: str) -> str:
    tool, space, version = build.partition(" ")
    return f"{_PRODUCTS.get(tool, tool)}{space}{version}"


def _backport(account: Account, recorded: Mapping[str, Any]) -> tuple[str, str] | None:
    """The title and the first lines, if a newer build than all the wrong ones is right."""
    own = [build for build, _ in account.builds[:1] if account.shown.status == FAULTY]
    builds = {**recorded, **dict.fromkeys(own, "wrong")}
    if not (right := _named(fixed_in(builds))):
        return None
    last = next(build for build in reversed(in_order(builds)) if builds[build] == "wrong")
    last, release = _named(last.partition(" (")[0]), release_of(last).split(".")
    branch = f"the {'.'.join(release[:2])} release"
    if last.startswith(("LLVM", "MLIR")):
        branch = f"`release/{release[0]}.x`"
    return (
        f"Backport to {branch} (fixed in {right}): {account.title}",
        f"This is already fixed in {right}, the first build that we saw to be right. "
        f"{last} is still wrong, so please backport the fix to {branch}.",
    )


def _regression(recorded: Mapping[str, Any]) -> str:
    """For the title, if older builds than all the wrong ones are right."""
    if not (pair := came_between(recorded)):
        return ""
    old, new = map(release_of, pair)
    old_major, new_major = (int(each.partition(".")[0]) for each in (old, new))
    if new_major == old_major + 1:
        return f" (regression since {new_major})"
    span = f"{old} and {new}" if old_major == new_major else f"{old_major} and {new_major}"
    return f" (regression between {span})"


def _builds(
    account: Account,
    recorded: Mapping[str, Any],
    unchecked: Collection[str],
    stand_ins: Collection[str],
) -> Iterator[str]:
    """Those that the script was run on say more than the case's note does of the same version."""
    yield from (f"- {_prose(build)}: {did}." for build, did in account.builds)
    ran = {release_of(build) for build, _ in account.builds} - {""}
    others = [build for build in in_order(recorded) if release_of(build) not in ran]
    said = {build: _PRESENCE.get(recorded[build], _UNCHECKED) for build in others}
    telling = [build for build in others if recorded[build] in _PRESENCE or build in unchecked]
    if telling:
        yield "\nBefore the input was reduced to this form, we also tried:\n"
    for build in telling:
        yield f"- {_prose(_named(build))}{_STAND_IN * (build in stand_ins)}: {said[build]}."
    tried = {**recorded, **{build: "wrong" for build, _ in account.builds if release_of(build)}}
    if not tried:
        return
    newest = in_order(tried)[-1]
    name = _prose(_named(newest.partition(" (")[0]))
    if newest not in others:
        yield f"\nNo newer build was tried. {_prose(account.untried)}".rstrip()
    elif newest in telling:
        yield f"\nThe newest that was tried is {name}."
    else:
        yield f"\nThe newest that was tried is {name}, where the result was inconclusive."


def _test(test: Test) -> Iterator[str]:
    seen = f"It fails on {test.fails_on}." if test.fails_on else "It has not been run."
    yield "### Regression test"
    yield _prose(f"For `{test.folder}/{test.listing.name}`. {seen} {test.remark}".strip())
    yield fenced(test.listing.text, test.listing.language)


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
        builds=[(f"{name} {version}", "fails") for name, version in list(versions.items())[:1]],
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
) -> str:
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
    defined = account.defined or list(why_defined(failure, account.sources[0].text, runs))
    upstream = str(notes.get("upstream", ""))
    cited = re.sub("^(perhaps|probably) ", "", upstream) if _CITES.search(upstream) else ""
    attached = ", ".join(f"`{name}`" for name in files if name != LOCAL)
    recorded = notes.get("builds", {})
    title, request = _backport(account, recorded) or (account.title + _regression(recorded), "")
    # What follows a semicolon is for the corpus's readers.
    cause = summary.partition("; ")[0].removesuffix(".")
    related = "may be the fix, or a report of it" if request else "may be a duplicate"
    parts = [
        f"# {_prose(title)}",
        _prose(request),
        _prose(account.opening),
        _prose(f"Likely cause: {cause}.") if cause else "",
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
        "### Why the input is defined",
        _prose(
            " ".join([*defined, *account.also_defined, outside_tosa(failure.case.program)]).strip()
        ),
        "### Versions",
        "\n".join(_builds(account, recorded, unchecked, stand_ins)),
        _prose(f"A search of the tracker matched this, which {related}: {cited}") if cited else "",
        *(_test(account.test) if account.test else ()),
        "### Attached script",
        "`sh run.sh` exits 1 while the fault is there, 0 once it is gone and 2 if it cannot tell. "
        + f"{_prose(account.script)} Its files are {attached}.".lstrip(),
    ]
    return visible("\n\n".join(filter(None, parts))) + "\n"
