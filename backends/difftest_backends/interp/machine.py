"""Runs a module: each op once, for all work items and all input sets together.

In a loop or a branch, a mask says which of them are active.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from difftest.engine.backend import Launch, Memory
from difftest.ir.expr import evaluate
from difftest.ir.module import Module
from difftest.ir.ops import kernel
from difftest.ir.program import Op
from difftest_backends.interp.arithmetic import arithmetic, select
from difftest_backends.interp.control import Control
from difftest_backends.interp.memory import Store
from difftest_backends.interp.values import (
    MASKS,
    Active,
    Register,
    constant,
    everywhere,
    forbid,
    merge,
    signed,
    tainted,
)
from difftest_backends.interp.vector_ops import VECTOR_OPS, regroup

_ZERO, _ONE = constant((0,)), constant((1,))


def execute(module: Module, launch: Launch) -> Memory:
    """The memory after the last kernel. Raises MachineError."""
    memory = launch.memory.copy()
    places = zip(module.buffers, launch.offsets, launch.lengths, strict=True)
    stores = [
        Store(number, buffer, memory[:, at : at + length], evaluate(buffer.elements, launch.sizes))
        for number, (buffer, at, length) in enumerate(places)
    ]
    machine = _Machine(stores, launch.sizes)
    for body, items in zip(module.kernels, launch.items, strict=True):
        if items > 0:
            machine.run_kernel(body.ops, items)
    for store in stores:
        store.finish()
    return memory


class _Machine(Control):
    def __init__(self, stores: Sequence[Store], sizes: Sequence[int]) -> None:
        super().__init__(stores)
        self.sizes = sizes

    def run_kernel(self, ops: Iterable[Op], items: int) -> None:
        self.registers, self.items = {}, items
        self.ids = Register(np.arange(items, dtype=np.uint64)[None, :, None])
        self.run(ops, None)
        for store in self.stores:
            if store.accesses:
                store.check_races(items)

    def run(self, ops: Iterable[Op], active: Active) -> None:
        registers = self.registers
        for op in ops:
            kind, operands = op.kind, [registers[value.id] for value in op.operands]
            if active is not None:
                _make_harmless(op, operands, active)
            if kind.elementwise:
                made = select(op, operands) if kind.selects else arithmetic(op, operands)
            elif kind.constant:
                made = constant(op.attrs[0][1])
            elif kind.reads_memory:
                store = self.stores[op.attr("buffer")]
                made = _READS[kind](op, store, operands[0], self.users_of(store, active))
            elif kind in VECTOR_OPS:
                made = VECTOR_OPS[kind](op, operands)
            elif kind is kernel.ID:
                made = self.ids
            elif kind is kernel.SIZE:
                made = constant((self.sizes[op.attr("number")],))
            elif kind.writes_memory:
                store = self.stores[op.attr("buffer")]
                users, lanes = self.users_of(store, active), op.operands[0].type.count
                store.write(kind, store.locate(operands[1], users, lanes), operands[0], self.items)
                continue
            else:
                self.control(op, operands, active)
                continue
            registers[op.results[0].id] = made


def _make_harmless(op: Op, operands: list[Register], active: Active) -> None:
    """An inactive work item holds any values at all, and must not fail a check with them."""
    if op.kind.divides:
        operands[:] = merge(active, operands[0], _ZERO), merge(active, operands[1], _ONE)
    elif op.kind in (kernel.EXTRACT_LANE, kernel.INSERT_LANE, kernel.LOAD_BITS):
        operands[-1] = merge(active, operands[-1], _ZERO)


def _load(op: Op, store: Store, address: Register, active: Active) -> Register:
    return store.load(store.locate(address, active, op.type.count))


def _load_bits(op: Op, store: Store, address: Register, _: Active) -> Register:
    old, new, cells = store.buffer.view.bits, op.type.bits, store.size
    whole = store.load(np.arange(cells)[None, None, :])
    forbid(address.bits >= cells * old // new, f"an access out of bounds of {store.name}")
    index = address.bits.astype(np.intp)
    return whole.map(
        lambda a: np.take_along_axis(regroup(a, old, new, cells * old // new), index, 2)
    )


def _look_up(op: Op, store: Store, x: Register, active: Active) -> Register:
    def entry(index: NDArray[Any]) -> Register:
        return store.load(store.locate(Register(index, x.poison), active))

    # Flipping the sign bit adds half the range.
    if op.type.bits == 8:
        return entry(x.bits ^ 0x80)
    left, right = entry((x.bits ^ 0x8000) >> 7), entry(((x.bits ^ 0x8000) >> 7) + 1)
    weight = (x.bits & 127).astype(np.int64)
    blend = signed(left.bits, 16) * (128 - weight) + signed(right.bits, 16) * weight
    poison = everywhere(left.poison_bits | right.poison_bits, 32)
    return tainted(blend.astype(np.uint64) & MASKS[32], poison)


_READS = {kernel.LOAD: _load, kernel.LOAD_BITS: _load_bits, kernel.TABLE: _look_up}
