"""One buffer, as the cells that kernels address, with checks for bounds and races."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from difftest.engine.backend import Memory
from difftest.ir.module import Buffer
from difftest.ir.ops import kernel
from difftest.ir.ops.kind import OpKind
from difftest_backends.interp.values import (
    MASKS,
    Active,
    Register,
    Words,
    forbid,
    tainted,
)
from difftest_backends.interp.vector_ops import regroup

Cells = NDArray[np.intp]
"""Cell numbers, by input set, work item and lane."""


class Access(NamedTuple):
    kind: OpKind
    cells: Cells
    bits: Words | None = None
    """For an atomic, the bits that it changes."""


def _decode(data: Memory, slot: int) -> Words:
    if slot < 8:
        return regroup(data.astype(np.uint64), 8, slot, data.shape[1] * 8 // slot)
    whole = data[:, : data.shape[1] - data.shape[1] % (slot // 8)]
    return np.ascontiguousarray(whole).view(f"<u{slot // 8}").astype(np.uint64)


def _encode(cells: Words, slot: int) -> Memory:
    if slot < 8:
        return regroup(cells, slot, 8, cells.shape[1] * slot // 8).astype(np.uint8)
    return cells.astype(f"<u{slot // 8}").view(np.uint8)


class Store:
    def __init__(self, number: int, buffer: Buffer, data: Memory, elements: int) -> None:
        self.name, self.buffer, self._data = f"buffer {number}", buffer, data
        decoded = _decode(data, buffer.view.slot)
        self.size = decoded.shape[1]
        self.cells = np.zeros((len(data), self.size + 1), np.uint64)
        """After the buffer's own comes a spare one, for the accesses of inactive work items."""
        self.cells[:, :-1] = decoded
        self.accesses: list[Access] = []
        """Those of the kernel that is running."""
        self._rows = np.arange(len(data))[:, None, None]
        # For each cell, the bits that belong to an element and not to the padding.
        slot = buffer.view.slot
        whole, rest = divmod(elements * buffer.host.slot, slot)
        self._used = np.zeros(self.cells.shape[1], np.uint64)
        self._used[:whole], self._used[whole : whole + 1] = MASKS[slot], MASKS[rest]
        self._used[-1] = 0
        self.poison: Words | None = None
        if buffer.role in ("output", "temporary"):
            self.poison = np.full_like(self.cells, MASKS[slot])
        elif whole < self.size:
            self.poison = np.broadcast_to(self._used ^ MASKS[slot], self.cells.shape)

    @property
    def elements_per_byte(self) -> int:
        """More than 1 if kernels reach a packed buffer's elements through its bytes."""
        return 8 // self.buffer.host.slot if self.buffer.view.slot == 8 else 1

    def locate(self, address: Register, active: Active, lanes: int = 1) -> Cells:
        if active is not None:
            address = address.map(lambda words: words * active)
        forbid(address.poison, f"an address in {self.name} is poison")
        cells = address.bits.astype(np.intp)
        if lanes > 1:
            cells = cells + np.arange(lanes)
        outside = cells >= self.size if active is None else (cells >= self.size) & active
        forbid(outside, f"an access out of bounds of {self.name}")
        return cells if active is None else np.where(active, cells, self.size)

    def load(self, cells: Cells) -> Register:
        self.accesses.append(Access(kernel.LOAD, cells))
        if self.poison is None:
            return Register(self._read(self.cells, cells))
        return tainted(self._read(self.cells, cells), self._read(self.poison, cells))

    def _read(self, words: Words, cells: Cells) -> Words:
        # Most addresses are the same in every input set, and `take` is much the quicker.
        read = words.take(cells[0], axis=1) if len(cells) == 1 else words[self._rows, cells]
        bits, slot = self.buffer.view
        return read if bits == slot else read & MASKS[bits]

    def write(self, kind: OpKind, cells: Cells, value: Register, items: int) -> None:
        assert self.poison is not None
        if cells.shape[1] != items:
            cells = np.broadcast_to(cells, (len(cells), items, cells.shape[2]))
        if kind is kernel.STORE:
            where = (slice(None), cells[0]) if len(cells) == 1 else (self._rows, cells)
            self.cells[where] = value.bits
            self.poison[where] = 0 if value.poison is None else value.poison
            self.accesses.append(Access(kind, cells))
            return
        # An and with 0, or an or with 1, settles a bit whatever it held.
        where = (self._rows, cells)
        changed = value.bits if kind is kernel.ATOMIC_OR else ~value.bits & MASKS[32]
        operation = np.bitwise_or if kind is kernel.ATOMIC_OR else np.bitwise_and
        operation.at(self.cells, where, value.bits)
        np.bitwise_and.at(self.poison, where, ~changed)
        if value.poison is not None:
            np.bitwise_or.at(self.poison, where, value.poison)
        self.accesses.append(Access(kind, cells, changed * (cells != self.size)))

    def save(self) -> tuple[Words, Words]:
        """For a kernel of one work item, whose earlier accesses can race with none."""
        assert self.poison is not None
        self.accesses = []
        return self.cells.copy(), self.poison.copy()

    def restore(self, saved: tuple[Words, Words]) -> None:
        self.cells, self.poison = saved
        self.accesses = []

    def check_races(self, items: int, neighbours: int = 1) -> None:
        """Among the accesses since the last check. So many `neighbours` count as one work item."""
        accesses, self.accesses = self.accesses, []
        if items == 1 or all(access.kind is kernel.LOAD for access in accesses):
            return
        if all(access.bits is not None for access in accesses):
            self._check_atomics(accesses)
            return
        # Mark each written cell with one of its writers; any other user of it is in a race.
        item = np.arange(items)[None, :, None] // neighbours
        rows = self._rows[: max(len(access.cells) for access in accesses)]
        writer = np.full((len(rows), self.cells.shape[1]), -1)
        for access in accesses:
            if access.kind is not kernel.LOAD:
                writer[rows, access.cells] = item
        writer[:, self.size] = -1
        for access in accesses:
            marked = writer[rows, access.cells]
            forbid((marked != item) & (marked >= 0), f"work items race on a cell of {self.name}")

    def _check_atomics(self, accesses: list[Access]) -> None:
        """A bit that one work item clears is its own: no other may clear it or set it."""
        clears = [access for access in accesses if access.kind is kernel.ATOMIC_AND]
        cleared, clearings = np.zeros_like(self.cells), np.zeros_like(self.cells)
        for _, cells, bits in clears:
            assert bits is not None
            np.bitwise_or.at(cleared, (self._rows, cells), bits)
            np.add.at(clearings, (self._rows, cells), np.bitwise_count(bits).astype(np.uint64))
        cause = f"the atomics of work items race on a bit of {self.name}"
        forbid(clearings != np.bitwise_count(cleared), cause)
        for kind, cells, bits in accesses:
            if kind is kernel.ATOMIC_OR and bits is not None:
                by_others = cleared[self._rows, cells]
                for own in clears:
                    assert own.bits is not None
                    by_others = by_others & ~(own.bits * (own.cells == cells))
                forbid(bits & by_others, cause)

    def finish(self) -> None:
        """Put an output back into the launch's memory."""
        if self.buffer.role != "output":
            return
        assert self.poison is not None
        forbid(
            self.poison & self._used,
            f"output {self.buffer.position} depends on poison or on memory never written",
        )
        encoded = _encode(self.cells[:, :-1], self.buffer.view.slot)
        self._data[:, : encoded.shape[1]] = encoded
