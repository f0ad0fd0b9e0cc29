"""Runs a module: each op once, for all work items and all input sets together."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from difftest.engine.backend import Launch, Memory
from difftest.ir.expr import evaluate
from difftest.ir.module import Kernel, Module
from difftest.ir.ops import kernel
from difftest.ir.program import Op
from difftest_backends.interp.arithmetic import arithmetic, select
from difftest_backends.interp.memory import Store
from difftest_backends.interp.values import MASKS, Register, everywhere, forbid, signed, tainted
from difftest_backends.interp.vector_ops import VECTOR_OPS, regroup


def execute(module: Module, launch: Launch) -> Memory:
    """The memory after the last kernel. Raises MachineError."""
    memory = launch.memory.copy()
    places = zip(module.buffers, launch.offsets, launch.lengths, strict=True)
    stores = [
        Store(number, buffer, memory[:, at : at + length], evaluate(buffer.elements, launch.sizes))
        for number, (buffer, at, length) in enumerate(places)
    ]
    for body, items in zip(module.kernels, launch.items, strict=True):
        if items > 0:
            _run_kernel(body, items, stores, launch.sizes)
    for store in stores:
        store.finish()
    return memory


@lru_cache(maxsize=1024)
def _constant(lanes: tuple[int, ...]) -> Register:
    return Register(np.array(lanes, np.uint64, ndmin=3))


def _run_kernel(body: Kernel, items: int, stores: Sequence[Store], sizes: Sequence[int]) -> None:
    registers: list[Register] = []
    for op in body.ops:
        kind, operands = op.kind, [registers[value.id] for value in op.operands]
        if kind.elementwise:
            registers.append(select(op, operands) if kind.selects else arithmetic(op, operands))
        elif kind.constant:
            registers.append(_constant(op.attrs[0][1]))
        elif kind in VECTOR_OPS:
            registers.append(VECTOR_OPS[kind](op, operands))
        elif kind is kernel.ID:
            registers.append(Register(np.arange(items, dtype=np.uint64)[None, :, None]))
        elif kind is kernel.SIZE:
            registers.append(_constant((sizes[op.attr("number")],)))
        elif kind.writes_memory:
            store = stores[op.attr("buffer")]
            store.write(
                kind, store.locate(operands[1], op.operands[0].type.count), operands[0], items
            )
        else:
            registers.append(_READS[kind](op, stores[op.attr("buffer")], operands[0]))
    for store in stores:
        if store.accesses:
            store.end_kernel(items)


def _load(op: Op, store: Store, address: Register) -> Register:
    return store.load(store.locate(address, op.type.count))


def _load_bits(op: Op, store: Store, address: Register) -> Register:
    old, new, cells = store.buffer.view.bits, op.type.bits, store.cells.shape[1]
    whole = store.load(np.arange(cells)[None, None, :])
    forbid(address.bits >= cells * old // new, f"an access out of bounds of {store.name}")
    index = address.bits.astype(np.intp)
    return whole.map(
        lambda a: np.take_along_axis(regroup(a, old, new, cells * old // new), index, 2)
    )


def _look_up(op: Op, store: Store, x: Register) -> Register:
    def entry(index: NDArray[Any]) -> Register:
        return store.load(store.locate(Register(index, x.poison)))

    # Flipping the sign bit adds half the range.
    if op.type.bits == 8:
        return entry(x.bits ^ 0x80)
    left, right = entry((x.bits ^ 0x8000) >> 7), entry(((x.bits ^ 0x8000) >> 7) + 1)
    weight = (x.bits & 127).astype(np.int64)
    blend = signed(left.bits, 16) * (128 - weight) + signed(right.bits, 16) * weight
    poison = everywhere(left.poison_bits | right.poison_bits, 32)
    return tainted(blend.astype(np.uint64) & MASKS[32], poison)


_READS = {kernel.LOAD: _load, kernel.LOAD_BITS: _load_bits, kernel.TABLE: _look_up}
