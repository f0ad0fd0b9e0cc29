"""The report as one page that needs no network and no script."""

import difflib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from difftest.ir.printer import format_program
from difftest.report import elements, wording
from difftest.report.digest import Digest
from difftest.report.runs import merge_coverage, merge_grid
from difftest.report.timeline import charts

_MOST_ELEMENTS = 64


class _Element(NamedTuple):
    position: str
    expected: str
    observed: str


def _shown_elements(result: elements.WrongResult) -> list[_Element]:
    """Every element of a small result, and the first that differ of a large one."""
    if not result.same_shape:
        return []
    expected, observed = result.spelled()
    shown = [
        _Element(",".join(map(str, at)), *pair)
        for at, *pair in zip(np.ndindex(result.expected.shape), expected, observed, strict=True)
    ]
    if len(shown) <= _MOST_ELEMENTS:
        return shown
    return [each for each in shown if each.expected != each.observed][:_MOST_ELEMENTS]


def _changes(before: str, after: str) -> Iterator[list[tuple[str, bool]]]:
    """The lines of each text, and whether the other lacks them."""
    texts = before.splitlines(), after.splitlines()
    blocks = difflib.SequenceMatcher(None, *texts).get_matching_blocks()
    for side, lines in enumerate(texts):
        kept = {block[side] + offset for block in blocks for offset in range(block.size)}
        yield [(line, number not in kept) for number, line in enumerate(lines)]


def _finalize(value: object) -> object:
    return value if isinstance(value, Markup) else wording.visible(str(value))


def page(digest: Digest) -> str:
    environment = Environment(
        loader=PackageLoader("difftest.report"),
        autoescape=True,
        finalize=_finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["thousands"] = "{:,}".format
    environment.globals.update(
        changes=_changes,
        count=wording.count,
        elements=elements,
        shown_elements=_shown_elements,
        format_program=format_program,
        wording=wording,
    )
    grid, runs = merge_grid(digest.runs), [run.data for run in digest.runs]
    unsupported = sum((Counter(run.get("unsupported", {})) for run in runs), Counter[str]())
    return environment.get_template("page.html").render(
        digest=digest,
        grid=grid,
        pipelines=list(dict.fromkeys(pipeline for row in grid.values() for pipeline in row)),
        unsupported=unsupported.most_common(),
        skipped={name: why for run in runs for name, why in run.get("skipped", {}).items()},
        charts=list(charts(digest)),
        coverage=merge_coverage(digest.runs),
    )
