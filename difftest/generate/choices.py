"""Turns the bytes that Hypothesis draws into decisions."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import accumulate
from random import Random
from typing import TypeVar

T = TypeVar("T")

TAPE_BYTES = 32


class Choices:
    """Each decision reads two bytes of a tape, and zero bytes give the simplest outcome.

    So a tape shrinks as Hypothesis shrinks bytes, yet costs it one draw. Decisions past the end
    come from a generator that the tape seeds.
    """

    def __init__(self, tape: bytes) -> None:
        self._tape, self._read = tape, 0
        self._beyond: Random | None = None

    def _fraction(self) -> float:
        at = self._read
        if at < len(self._tape):
            self._read += 2
            return int.from_bytes(self._tape[at : at + 2]) / 2**16
        if self._beyond is None:
            self._beyond = Random(int.from_bytes(self._tape))
        return self._beyond.random()

    def below(self, bound: int) -> int:
        return int(self._fraction() * bound)

    def between(self, least: int, most: int) -> int:
        return least + self.below(most - least + 1)

    def chance(self, probability: float) -> bool:
        return self._fraction() >= 1 - probability

    def bits(self, width: int) -> int:
        return sum(self.below(2**16) << at for at in range(0, width, 16)) % (1 << width)

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def weighted(self, weights: Mapping[T, float]) -> T:
        totals = list(accumulate(weights.values()))
        return list(weights)[bisect(totals, self._fraction() * totals[-1])]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in items]
