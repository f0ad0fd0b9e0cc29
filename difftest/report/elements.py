"""A case's inputs, and its results element by element against the reference's."""

import json
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from difftest.corpus.casefile import to_json
from difftest.ir.case import Bits, Case
from difftest.ir.types import Type
from difftest.reference.evaluate import evaluate

_MOST_ELEMENTS = 64
_LONGEST_INPUT = 2000


class Element(NamedTuple):
    position: str
    expected: str
    observed: str


class Comparison(NamedTuple):
    number: int
    type: Type
    summary: str
    elements: list[Element]


def inputs(case: Case) -> Iterator[str]:
    """Of a case with one input set."""
    for argument, bits in zip(case.program.arguments, case.inputs[0].values, strict=True):
        text = json.dumps(to_json(bits[0], argument.type)).replace('"', "")
        yield f"%arg{argument.id} = {text[:_LONGEST_INPUT]}{' ...' * (len(text) > _LONGEST_INPUT)}"


def _compare(expected: Bits, observed: Bits, type_: Type) -> tuple[str, list[Element]]:
    if expected.shape != observed.shape:
        return f"expected the shape {list(expected.shape)}, observed {list(observed.shape)}", []
    differing = [tuple(index) for index in np.argwhere(expected != observed).tolist()]
    summary = f"{len(differing)} of {expected.size} elements differ"
    shown = list(np.ndindex(expected.shape))
    if len(shown) > _MOST_ELEMENTS:
        shown = differing[:_MOST_ELEMENTS]
        summary += f"; {len(shown)} of those are shown"
    return summary, [
        Element(",".join(map(str, at)), *(str(to_json(b[at], type_)) for b in (expected, observed)))
        for at in shown
    ]


def comparisons(case: Case, observed: list[Bits]) -> Iterator[Comparison]:
    """For each result that differs, on a case with one input set."""
    expected = evaluate(case.program, case.inputs[0]).results.values
    for number, got in enumerate(observed):
        wanted, type_ = np.asarray(expected[number][0]), case.program.results[number].type
        if not np.array_equal(wanted, got):
            yield Comparison(number, type_, *_compare(wanted, got, type_))
