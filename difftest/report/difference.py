"""A failure as text: the program, the inputs, and expected against observed."""

from collections.abc import Iterator, Sequence

import numpy as np

from difftest.engine.verdict import Verdict
from difftest.ir.case import Bits, Case
from difftest.ir.printer import format_program
from difftest.report.elements import WrongResult, inputs, wrong_results
from difftest.report.wording import visible

_WIDTH = 84
_MOST_ROWS = 6
_LONGEST_INPUT = 400
_MOST_MESSAGE_LINES = 12


def _rows(result: WrongResult) -> Iterator[str]:
    """The two values, with a mark under each element that differs."""
    wanted, got = result.spelled()
    width = max(map(len, wanted + got))
    per_row = _WIDTH // (width + 1)
    differing = np.flatnonzero(result.expected != result.observed)
    starts = np.unique(differing // per_row * per_row).tolist()
    for start in starts[:_MOST_ROWS]:
        row = slice(start, start + per_row)
        if len(wanted) > per_row:
            yield f"from element {start}:"
        marks = ["^" * width if a != b else "" for a, b in zip(wanted[row], got[row], strict=True)]
        for label, items in (("expected", wanted[row]), ("observed", got[row]), ("", marks)):
            yield f"{label:8} {' '.join(item.rjust(width) for item in items)}".rstrip()
    if len(starts) > _MOST_ROWS:
        yield f"and {len(starts) - _MOST_ROWS} more rows"


def describe_values(case: Case, observed: Sequence[Bits]) -> Iterator[str]:
    """The inputs of a case with one input set, and each result that differs."""
    yield from inputs(case, _LONGEST_INPUT)
    for result in wrong_results(case, observed):
        yield f"result {result.number}, {result.type}: {result.summary}"
        if result.same_shape:
            yield from (f"  {line}" for line in _rows(result))


def describe(case: Case, verdict: Verdict) -> str:
    lines = [
        line if len(line) <= 2 * _WIDTH else f"{line[:_WIDTH]} ... {line[-_WIDTH // 2 :]}"
        for line in format_program(case.program).splitlines()
    ]
    if verdict.stage or not verdict.observed:  # Otherwise the values say it all.
        lines += verdict.message.splitlines()[:_MOST_MESSAGE_LINES]
    if verdict.where:
        observed = [bits[0] for bits in verdict.observed.values] if verdict.observed else []
        lines += describe_values(case.only(*verdict.where), observed)
    return visible("\n".join(lines))
