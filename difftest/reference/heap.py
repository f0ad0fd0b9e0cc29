"""The reference's memory. Each input set has buffers of its own, all in one row of cells.

A memref's sample holds the address of each of its elements. So a view is a slice of those, and two
memrefs alias exactly where their addresses are equal.
"""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from itertools import groupby
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from difftest.ir import limits
from difftest.reference.values import Limit, Mask, OpCall, Rows, Sample, SizeError


class State(IntEnum):
    """What may be done with a cell. Each state allows less than the one before."""

    ON_HEAP = 0
    ON_STACK = 1
    OF_TENSOR = 2
    SHARED_WITH_TENSOR = 3
    GIVEN_TO_TENSOR = 4
    TAKEN_BACK = 5
    FREED = 6
    POPPED = 7


_REASONS = {
    State.ON_STACK: "a buffer on the stack",
    State.OF_TENSOR: "a tensor's own buffer",
    State.SHARED_WITH_TENSOR: "a buffer that a tensor was made from",
    State.GIVEN_TO_TENSOR: "a buffer that a writable tensor was made from",
    State.TAKEN_BACK: "a tensor's own buffer, which a later op may have overwritten",
    State.FREED: "a buffer that was freed",
    State.POPPED: "a stack buffer whose region has ended",
}


class Threads:
    """Finds the races in one parallel loop, whose threads the reference runs in turn."""

    def __init__(self, cells: int) -> None:
        self.current = 0
        """Counted from 1."""
        # The last cell stands for all those that a thread allocates, which are its own.
        self._first_user, self._writer = np.zeros((2, cells + 1), np.int32)

    def races(self, cells: Rows, writes: bool) -> Mask:
        cells = np.minimum(cells, len(self._writer) - 1)
        other, user = (self._first_user if writes else self._writer)[cells], self._first_user[cells]
        self._first_user[cells] = np.where(user == 0, self.current, user)
        if writes:
            self._writer[cells] = self.current
        self._first_user[-1] = self._writer[-1] = 0
        racing: Mask = (other != 0) & (other != self.current)
        return racing


def _grown(array: NDArray[Any], size: int) -> NDArray[Any]:
    return np.concatenate([array, np.zeros(size - len(array), array.dtype)])


class Heap:
    def __init__(self, sets: int) -> None:
        self._bits, self._poison = np.zeros(0, np.uint64), np.zeros(0, bool)
        self.states = np.zeros(0, np.uint8)
        self._starts = [0]
        """Of each buffer, and last the first free cell."""
        self._claimed: set[int] = set()
        self._stack: list[slice] = []
        self._allocated = np.zeros(sets, np.int64)
        self._threads: list[Threads] = []

    def allocate(self, call: OpCall, contents: Sample, state: State) -> Rows:
        """One buffer for each row. Gives the addresses."""
        count, start = prod(contents.shape), self._starts[-1]
        end, owners = start + count * call.sets, call.scope.owners
        self._allocated[owners] += count
        cause = Limit(f"the buffers are over the limit of {limits.MAX_ALLOCATED} elements")
        call.forbid(self._allocated[owners] > limits.MAX_ALLOCATED, cause)
        if end > limits.MAX_CASE_ELEMENTS:
            raise SizeError(
                Limit(f"the case is over the limit of {limits.MAX_CASE_ELEMENTS} elements")
            )
        if end > len(self.states):
            arrays, size = (self._bits, self._poison, self.states), max(end, 2 * len(self.states))
            self._bits, self._poison, self.states = (_grown(array, size) for array in arrays)
        cells = slice(start, end)
        self._bits[cells], self._poison[cells] = contents.map(np.ravel)
        self.states[cells] = state
        self._starts += range(start + count, end + 1, count)
        if state is State.ON_STACK:
            self._stack.append(cells)
        return np.arange(start, end).reshape(contents.bits.shape)

    @property
    def stack_top(self) -> int:
        return len(self._stack)

    def on_stack(self, cells: Rows) -> Mask:
        firsts = cells.reshape(len(cells), -1)[:, 0].tolist()
        return np.array([any(s.start <= cell < s.stop for s in self._stack) for cell in firsts])

    def pop_stack(self, top: int) -> None:
        while len(self._stack) > top:
            self.states[self._stack.pop()] = State.POPPED

    @contextmanager
    def in_parallel(self) -> Iterator[Threads]:
        self._threads.append(Threads(self._starts[-1]))
        yield self._threads[-1]
        self._threads.pop()

    def check(self, call: OpCall, verb: str, cells: Rows, most: State, active: Mask | None) -> None:
        """Forbid the use of cells whose state is past `most`, and races."""
        states = self.states[cells] if active is None else self.states[cells] * active
        if np.count_nonzero(states > int(most)):
            for state in range(most + 1, len(State)):
                call.forbid(states == state, f"it {verb} {_REASONS[State(state)]}")
        for threads in self._threads:
            used = cells if active is None else np.where(active, cells, len(self.states))
            racing = threads.races(used, writes=most <= State.ON_STACK)
            call.forbid(racing, "it races with another thread of a forall")

    def read(self, call: OpCall, cells: Rows, active: Mask | None = None) -> Sample:
        self.check(call, "reads", cells, State.SHARED_WITH_TENSOR, active)
        return Sample.of(self._bits[cells], self._poison[cells])

    def write(self, call: OpCall, cells: Rows, value: Sample, active: Mask | None = None) -> None:
        self.check(call, "writes", cells, State.ON_STACK, active)
        if active is not None:
            cells, value = cells[active], value.take(active)
        self._bits[cells], self._poison[cells] = value

    def _buffers(self, cells: Rows) -> list[int]:
        """For each row, the number of the buffer that its cells lie in."""
        firsts = cells.reshape(len(cells), -1)[:, 0].tolist()
        return [bisect_right(self._starts, cell) - 1 for cell in firsts]

    def restrict(self, cells: Rows, state: State) -> None:
        """Bring the whole of each row's buffer to at least that state."""
        numbers = sorted(set(self._buffers(cells)))
        # Rows' buffers are mostly neighbours, and each run of them is one slice.
        for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            neighbours = [number for _, number in run]
            whole = self.states[self._starts[neighbours[0]] : self._starts[neighbours[-1] + 1]]
            np.maximum(whole, int(state), out=whole)

    def claim(self, call: OpCall, cells: Rows) -> None:
        """`restrict` promises that tensors reach a buffer through one op alone."""
        buffers = self._buffers(cells)
        again = np.array([number in self._claimed for number in buffers])
        call.forbid(again, "another restrict op has the same buffer")
        self._claimed.update(buffers)
