"""The interpreter's values: bits, and for each bit whether it is poison."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]
"""Axes: input set, work item, lane. An axis on which nothing varies has length 1."""

Active = NDArray[np.bool_] | None
"""The input sets and work items for which an op runs. None is all of them."""

MASKS = [np.array(2**bits - 1, np.uint64) for bits in range(65)]
"""Arrays of rank 0, which NumPy combines with others sooner than it does scalars."""


class Register(NamedTuple):
    bits: Words
    poison: Words | None = None
    """None when no bit is, which is nearly always."""

    @property
    def poison_bits(self) -> Words:
        return np.zeros_like(self.bits) if self.poison is None else self.poison

    def map(self, move: Callable[[Words], Words]) -> "Register":
        """Move the bits, and their poison with them."""
        if self.poison is None:
            return Register(move(self.bits))
        return tainted(*map(move, np.broadcast_arrays(self.bits, self.poison)))


def tainted(bits: Words, poison: Words) -> Register:
    return Register(bits, poison if np.count_nonzero(poison) else None)


def merge(where: Active, chosen: Register, other: Register) -> Register:
    if where is None:
        return chosen
    bits = np.where(where, chosen.bits, other.bits)
    if chosen.poison is None and other.poison is None:
        return Register(bits)
    return tainted(bits, np.where(where, chosen.poison_bits, other.poison_bits))


@lru_cache(maxsize=1024)
def constant(lanes: tuple[int, ...]) -> Register:
    return Register(np.array(lanes, np.uint64, ndmin=3))


def everywhere(where: NDArray[Any] | np.bool_, width: int) -> Words:
    """All `width` bits, wherever `where` is not zero."""
    bits: Words = (where != 0) * MASKS[width]
    return bits


def signed(bits: Words, width: int) -> NDArray[np.int64]:
    spare = 64 - width
    extended: NDArray[np.int64] = (bits << spare).view(np.int64) >> spare
    return extended


class MachineError(Exception):
    def __init__(self, cause: str, input_set: int = 0) -> None:
        super().__init__(cause)
        self.input_set = input_set


class StepLimitError(MachineError):
    """The module runs for longer than a right one does."""


def forbid(where: NDArray[Any] | None, cause: str) -> None:
    """Stop if any element of `where`, whose axis 0 is the input set, is not zero."""
    if where is not None and np.count_nonzero(where):
        raise MachineError(cause, int(np.argwhere(where)[0][0]))
