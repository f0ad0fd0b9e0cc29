"""The generator's decisions. Under `@given`, the subclass in `strategies` makes them."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, islice
from random import Random
from typing import TypeVar

T = TypeVar("T")

_SLOTS = 256
"""Hypothesis draws evenly from a range this small, and favours the low end of a larger one."""
_REDRAWS = 4


class Choices(ABC):
    """Every decision is a small integer, and 0 gives its simplest outcome."""

    @abstractmethod
    def below(self, bound: int) -> int:
        """From 0 to `bound` - 1."""

    def repeat(self, body: Callable[[], bool]) -> None:
        """Call `body` until it returns False. Shrinking may delete whole calls."""
        while body():
            pass

    def between(self, least: int, most: int) -> int:
        return least + self.below(most - least + 1)

    def chance(self, probability: float) -> bool:
        return self.below(_SLOTS) >= round((1 - probability) * _SLOTS)

    def bits(self, width: int) -> int:
        return sum(self.below(256) << at for at in range(0, width, 8)) % (1 << width)

    def seed(self) -> int:
        """For bulk data, such as a table's entries, that is too long to draw piece by piece."""
        return self.below(2**32)

    def pick(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in items]

    def weighted(self, weights: Mapping[T, float]) -> T:
        totals = list(accumulate(weights.values()))
        slot, width = self.below(_SLOTS), totals[-1] / _SLOTS
        at = bisect_right(totals, slot * width)
        if at != bisect_left(totals, (slot + 1) * width):
            # Several items share this slot, so a second draw decides among them.
            at = bisect_right(totals, (slot + self.below(_SLOTS) / _SLOTS) * width)
        return next(islice(weights, at, None))

    def weighted_among(self, weights: Mapping[T, float], allows: Callable[[T], object]) -> T | None:
        """Like `weighted`, but only an item that it `allows`. None if there is no such item.

        It draws from the whole table and tries again on a miss. So a draw keeps its meaning when
        shrinking changes what is allowed: a `muli` stays a `muli` as its type gets simpler.
        """
        for _ in range(_REDRAWS):
            if allows(item := self.weighted(weights)):
                return item
        allowed = {item: weight for item, weight in weights.items() if allows(item)}
        return self.weighted(allowed) if allowed else None


class OutOfBytesError(Exception):
    """The decisions needed more bytes than there were."""


class ByteChoices(Choices):
    """The decisions that Hypothesis's `fuzz_one_input` makes from the same bytes.

    A campaign shrinks with its own reducer, so it need not pay for a record of each draw.
    """

    def __init__(self, buffer: bytes) -> None:
        self._bytes = iter(buffer)

    def below(self, bound: int) -> int:
        """Takes just enough bits, and takes more if they give too large a number."""
        if bound == _SLOTS and (byte := next(self._bytes, None)) is not None:
            return byte
        if bound <= 1:
            return 0
        width = (bound - 1).bit_length()
        number, missing = 0, width
        for byte in self._bytes:
            number, missing = number << 8 | byte, missing - 8
            if missing <= 0:
                number &= (1 << width) - 1
                if number < bound:
                    return number
                number, missing = 0, width
        raise OutOfBytesError


class SeededChoices(Choices):
    """For decisions that Hypothesis need not see one by one."""

    def __init__(self, seed: int | str) -> None:
        self._fraction = Random(seed).random

    def below(self, bound: int) -> int:
        return int(self._fraction() * bound)

    def chance(self, probability: float) -> bool:
        return self._fraction() < probability

    def weighted(self, weights: Mapping[T, float]) -> T:
        left = self._fraction() * sum(weights.values())
        for item, weight in weights.items():
            left -= weight
            if left < 0:
                return item
        return next(iter(weights))  # Rounding left a trace.
