"""What each value of a program was as the reference ran it, in every turn of every region."""

from collections import defaultdict
from copy import copy

import numpy as np

from difftest.ir.case import Bits, Group
from difftest.ir.program import Program, Region, Value
from difftest.reference.evaluate import evaluate
from difftest.reference.scope import steps_of
from difftest.reference.values import Sample

_MOST_TURNS = 128


def _own_values(region: Region) -> list[Value]:
    return [*region.arguments, *(result for op in region.ops for result in op.results)]


def _spread(count: int) -> list[int]:
    """At most `_MOST_TURNS` of that many places, with the first and the last."""
    return [round(at) for at in np.linspace(0, count - 1, min(count, _MOST_TURNS))]


class Trace:
    def __init__(self, program: Program, group: Group) -> None:
        self._frames: dict[Value, list[dict[Value, Sample]]] = defaultdict(list)
        """By a region's first value. One frame may hold many turns, a row for each."""
        self._first: dict[Value, Value] = {}
        """For each value in a region, that region's first value."""
        self.steps = 0
        """At least as many as any one input set takes."""
        samples = evaluate(program, group, self._note).samples
        self.outside = {value: sample.bits for value, sample in samples.items()}
        """The values that are in no region, on each input set."""

    def _note(self, region: Region, samples: dict[Value, Sample]) -> None:
        own, self.steps = _own_values(region), self.steps + steps_of(region)
        if own and len(samples[own[0]].bits):
            if own[0] not in self._frames:
                self._first.update(dict.fromkeys(own, own[0]))
            self._frames[own[0]].append(samples)

    def _joined(self, first: Value, wanted: list[Value]) -> dict[Value, Bits]:
        """Of the turns in which the values have the shapes that they have in the first."""
        frames = self._frames[first]
        alike = [
            frames[at]
            for at in _spread(len(frames))
            if all(frames[at][value].shape == frames[0][value].shape for value in wanted)
        ]
        joined = {v: np.concatenate([frame[v].bits for frame in alike]) for v in wanted}
        return {value: bits[_spread(len(bits))] for value, bits in joined.items()}

    def turns(self, region: Region) -> dict[Value, Bits]:
        """The values that a region makes or captures, with a row for each turn."""
        own = _own_values(region)
        if not own or own[0] not in self._first:
            return {}
        return self._joined(own[0], list(self._frames[own[0]][0]))

    def rows(self, value: Value) -> Bits:
        """One for each input set or turn. A value that was never computed has one row of zeros."""
        if value in self.outside:
            return self.outside[value]
        if value in self._first:
            return self._joined(self._first[value], [value])[value]
        return np.zeros((1, *map(abs, value.type.shape)), np.uint64)

    def within(self, turns: dict[Value, Bits]) -> "Trace":
        """As seen from a region, whose turns are then the input sets."""
        inner = copy(self)
        inner.outside = turns
        return inner
