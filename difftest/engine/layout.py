"""Lays inputs out in memory for a module, and judges the memory that comes back.

Everything but the inputs starts as junk: outputs, padding bits, and a guard around each buffer.
"""

from collections.abc import Sequence

import numpy as np

from difftest.engine.backend import Launch, Memory
from difftest.engine.verdict import OK, WRONG_VALUES, Verdict
from difftest.ir.case import Bits, Group
from difftest.ir.expr import evaluate
from difftest.ir.module import Module

GUARD_BYTES = 16
_ALIGNMENT = 16


class LayoutError(Exception):
    """The module has no buffer for a result, or one of a size that cannot hold its value."""


def pack(elements: Bits, slot: int) -> Memory:
    rows = elements.reshape(len(elements), -1)
    if slot >= 8:
        return rows.astype(f"<u{slot // 8}", order="C").view(np.uint8)
    digits = rows.astype(np.uint8, order="C")
    if slot > 1:
        digits = np.unpackbits(digits[..., None], axis=2, count=slot, bitorder="little")
    return np.packbits(digits.reshape(len(rows), -1), axis=1, bitorder="little")


def unpack(row: Memory, slot: int, count: int) -> Bits:
    digits = np.unpackbits(row, count=count * slot, bitorder="little").reshape(count, slot)
    elements: Bits = (digits.astype(np.uint64) << np.arange(slot, dtype=np.uint64)).sum(axis=1)
    return elements


class Arena:
    """One group of input sets in memory, and what a right run leaves there."""

    def __init__(
        self, module: Module, sizes: tuple[int, ...], inputs: Group, expected: Group, seed: int
    ) -> None:
        self.module, self.expected = module, expected
        outputs = sorted(buffer.position for buffer in module.buffers if buffer.role == "output")
        if outputs != list(range(len(expected.values))):
            raise LayoutError(f"there are {len(expected.values)} results, but outputs {outputs}")
        lengths = tuple([evaluate(buffer.nbytes, sizes) for buffer in module.buffers])
        offsets, end = [], GUARD_BYTES
        for length in lengths:
            offsets.append(end)
            end += -(-length // _ALIGNMENT) * _ALIGNMENT + GUARD_BYTES
        memory = np.random.PCG64(seed).random_raw((inputs.sets, end // 8)).view(np.uint8)
        items = tuple(evaluate(kernel.items, sizes) for kernel in module.kernels)
        self.launch = Launch(memory, tuple(offsets), lengths, sizes, items)
        self.counts = np.full(end, 0xFF, np.uint8)
        """The bits of a row that a right run must leave as in `wanted`."""
        for number, buffer in enumerate(module.buffers):
            if buffer.role == "input":
                self._write(memory, number, inputs.values[buffer.position])
            elif buffer.role == "constant":
                self._write(memory, number, np.array([buffer.data], np.uint64))
        self.wanted = memory.copy()
        for number, buffer in enumerate(module.buffers):
            if buffer.role in ("output", "temporary"):
                self.counts[offsets[number] : offsets[number] + lengths[number]] = 0
            if buffer.role == "output":
                used = self._write(self.wanted, number, expected.values[buffer.position])
                self.counts[offsets[number] : offsets[number] + len(used)] = used

    def _write(self, memory: Memory, number: int, elements: Bits) -> Memory:
        """Returns the mask of the bits written."""
        buffer, start = self.module.buffers[number], self.launch.offsets[number]
        count, packed = elements[0].size, pack(elements, buffer.host.slot)
        length, needed = self.launch.lengths[number], packed.shape[1]
        if length < needed or evaluate(buffer.elements, self.launch.sizes) != count:
            raise LayoutError(f"{self._name(number)} has {length} bytes for {count} elements")
        used = np.full(needed, 0xFF, np.uint8)
        place = memory[:, start : start + needed]
        if spare := -count * buffer.host.slot % 8:
            used[-1] >>= spare
            packed = packed | place & ~used
        place[:] = packed
        return used

    def _name(self, number: int) -> str:
        buffer = self.module.buffers[number]
        named = buffer.role in ("input", "output")
        return f"{buffer.role} {buffer.position}" if named else f"{buffer.role} buffer {number}"

    def judge(self, after: Memory, group: int) -> Verdict:
        wrong = (after ^ self.wanted) & self.counts
        if not np.count_nonzero(wrong):
            return OK
        at, byte = map(int, np.argwhere(wrong)[0])
        observed = self._results(after[at])
        if differs(observed, self.expected.take([at])):
            return Verdict("mismatch", WRONG_VALUES, (group, at), observed)
        number = max(0, int(np.searchsorted(self.launch.offsets, byte, "right")) - 1)
        if not 0 <= byte - self.launch.offsets[number] < self.launch.lengths[number]:
            cause = f"a write outside {self._name(number)}"
        elif self.module.buffers[number].role == "output":
            cause = f"the elements of {self._name(number)} are not zero-extended"
            return Verdict("mismatch", cause, (group, at))
        else:
            cause = f"a write to {self._name(number)}, which is read-only"
        return Verdict("mismatch", cause, (group, at), stray_write=True)

    def _results(self, row: Memory) -> Group:
        values = list(self.expected.take([0]).values)
        for buffer, start in zip(self.module.buffers, self.launch.offsets, strict=True):
            if buffer.role == "output":
                like = values[buffer.position]
                elements = unpack(row[start:], buffer.host.slot, like.size)
                values[buffer.position] = (elements & 2**buffer.host.bits - 1).reshape(like.shape)
        return Group(1, tuple(values))


def differs(observed: Group, expected: Group) -> bool:
    pairs = zip(observed.values, expected.values, strict=True)
    return not all(np.array_equal(*pair) for pair in pairs)


def judge_results(observed: Sequence[Group], expected: Sequence[Group]) -> Verdict:
    """For a backend that returns values, not memory."""
    for number, (got, wanted) in enumerate(zip(observed, expected, strict=True)):
        if differs(got, wanted):
            at = next(at for at in range(wanted.sets) if differs(got.take([at]), wanted.take([at])))
            return Verdict("mismatch", WRONG_VALUES, (number, at), got.take([at]))
    return OK
