"""A failure as text: the program, the inputs, and expected against observed."""

import json
from collections.abc import Iterator, Sequence

import numpy as np

from difftest.corpus.casefile import to_json
from difftest.engine.verdict import Verdict
from difftest.ir.case import Bits, Case
from difftest.ir.printer import format_program
from difftest.ir.types import Type
from difftest.reference.evaluate import evaluate
from difftest.report.wording import visible

_WIDTH = 84
_MOST_ROWS = 6
_LONGEST_INPUT = 400
_MOST_MESSAGE_LINES = 12


def _spelled(bits: Bits, type_: Type) -> list[str]:
    return [str(item) for item in to_json(bits.ravel(), type_)]


def compare(expected: Bits, observed: Bits, type_: Type) -> Iterator[str]:
    """Rows of the two values, with a mark under each element that differs."""
    if expected.shape != observed.shape:
        yield f"expected the shape {list(expected.shape)}, observed {list(observed.shape)}"
        return
    wanted, got = _spelled(expected, type_), _spelled(observed, type_)
    width = max(map(len, wanted + got))
    per_row = _WIDTH // (width + 1)
    starts = dict.fromkeys((np.flatnonzero(expected != observed) // per_row * per_row).tolist())
    for start in list(starts)[:_MOST_ROWS]:
        row = slice(start, start + per_row)
        if len(wanted) > per_row:
            yield f"from element {start}:"
        marks = ["^" * width if a != b else "" for a, b in zip(wanted[row], got[row], strict=True)]
        for label, items in (("expected", wanted[row]), ("observed", got[row]), ("", marks)):
            yield f"{label:8} {' '.join(item.rjust(width) for item in items)}".rstrip()
    if len(starts) > _MOST_ROWS:
        yield f"and {len(starts) - _MOST_ROWS} more rows"


def describe_values(case: Case, where: tuple[int, int], observed: Sequence[Bits]) -> Iterator[str]:
    """The inputs of one set, and each result that differs. `observed` has no axis of sets."""
    program, (inputs,) = case.program, case.only(*where).inputs
    for argument, bits in zip(program.arguments, inputs.values, strict=True):
        text = json.dumps(to_json(bits[0], argument.type))
        yield f"%arg{argument.id} = {text[:_LONGEST_INPUT]}{' ...' * (len(text) > _LONGEST_INPUT)}"
    expected = evaluate(program, inputs).results.values
    for number, got in enumerate(observed):
        wanted, type_ = expected[number][0], program.results[number].type
        if not np.array_equal(wanted, got):
            count = int((wanted != got).sum()) if wanted.shape == got.shape else wanted.size
            yield f"result {number}, {type_}: {count} of {wanted.size} elements differ"
            yield from (f"  {line}" for line in compare(wanted, got, type_))


def describe(case: Case, verdict: Verdict) -> str:
    lines = [
        line if len(line) <= 2 * _WIDTH else f"{line[:_WIDTH]} ... {line[-_WIDTH // 2 :]}"
        for line in format_program(case.program).splitlines()
    ]
    lines += verdict.message.splitlines()[:_MOST_MESSAGE_LINES] * (
        verdict.message != "wrong values"
    )
    if verdict.where:
        observed = [bits[0] for bits in verdict.observed.values] if verdict.observed else []
        lines += describe_values(case, verdict.where, observed)
    return visible("\n".join(lines))
