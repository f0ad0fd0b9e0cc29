"""What the reports show of a case with one input set: its inputs, and its wrong results."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from difftest.corpus.runline import to_json
from difftest.ir.case import Bits, Case
from difftest.ir.types import Type
from difftest.reference.evaluate import evaluate
from difftest.report.wording import abridged


class WrongResult(NamedTuple):
    number: int
    type: Type
    expected: Bits
    observed: Bits

    @property
    def same_shape(self) -> bool:
        return self.expected.shape == self.observed.shape

    @property
    def summary(self) -> str:
        expected, observed = self.expected, self.observed
        if not self.same_shape:
            return f"expected the shape {list(expected.shape)}, observed {list(observed.shape)}"
        return f"{np.count_nonzero(expected != observed)} of {expected.size} elements differ"

    def spelled(self) -> Iterator[list[str]]:
        """The expected elements in row-major order, then the observed ones."""
        for bits in (self.expected, self.observed):
            yield [str(item) for item in to_json(bits.ravel(), self.type)]


def inputs(case: Case, longest: int) -> Iterator[str]:
    """One line for each argument, with its value as a run line spells it."""
    for argument, bits in zip(case.program.arguments, case.inputs[0].values, strict=True):
        text = json.dumps(to_json(bits[0], argument.type))
        yield f"%arg{argument.id} = {abridged(text, longest)}"


def wrong_results(case: Case, observed: Sequence[Bits]) -> Iterator[WrongResult]:
    """`observed` has no axis of sets."""
    expected = evaluate(case.program, case.inputs[0]).results.values
    for number, got in enumerate(observed):
        wanted, type_ = np.asarray(expected[number][0]), case.program.results[number].type
        if not np.array_equal(wanted, got):
            yield WrongResult(number, type_, wanted, np.asarray(got))
