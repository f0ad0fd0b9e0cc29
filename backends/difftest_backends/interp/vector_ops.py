"""The ops that move bits between the lanes of vectors."""

from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from difftest.ir.ops import kernel, vector
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op
from difftest_backends.interp.arithmetic import compute
from difftest_backends.interp.values import Register, Words, everywhere, forbid, tainted


def regroup(words: Words, old: int, new: int, count: int) -> Words:
    """The last axis, a run of `old`-bit pieces, read as `count` pieces of `new` bits."""
    if old == new:
        return words[..., :count]
    digits = (words[..., None] >> np.arange(old, dtype=np.uint64) & 1).reshape(
        *words.shape[:-1], -1
    )
    stream = np.zeros((*words.shape[:-1], count * new), np.uint64)
    stream[..., : digits.shape[-1]] = digits[..., : count * new]
    pieces = stream.reshape(*words.shape[:-1], count, new) << np.arange(new, dtype=np.uint64)
    regrouped: Words = np.bitwise_or.reduce(pieces, axis=-1)
    return regrouped


def _spread(words: Words, leading: tuple[int, ...], lanes: int) -> Words:
    return np.broadcast_to(words, (*leading, lanes))


def _concatenate(op: Op, operands: Sequence[Register]) -> Register:
    leading = np.broadcast_shapes(*(a.shape[:2] for x in operands for a in x if a is not None))

    def join(parts: Sequence[Words]) -> Words:
        pairs = zip(parts, op.operands, strict=True)
        return np.concatenate([_spread(part, leading, x.type.count) for part, x in pairs], axis=2)

    bits = join([operand.bits for operand in operands])
    if all(operand.poison is None for operand in operands):
        return Register(bits)
    return Register(bits, join([operand.poison_bits for operand in operands]))


def _bitcast(op: Op, operands: Sequence[Register]) -> Register:
    old, new = op.operands[0].type, op.type
    return operands[0].map(
        lambda a: regroup(_spread(a, a.shape[:2], old.count), old.bits, new.bits, new.count)
    )


def _shuffle(op: Op, operands: Sequence[Register]) -> Register:
    mask = np.array(op.attr("mask"))
    picked = _concatenate(op, operands).map(lambda a: a[..., mask])
    if mask.min() >= 0:
        return picked
    return Register(picked.bits, picked.poison_bits | everywhere(mask < 0, op.type.bits))


def _reduce(op: Op, operands: Sequence[Register]) -> Register:
    combiner, width = vector.COMBINERS[op.attr("kind")], op.type.bits
    row = _concatenate(op, operands)
    lanes = np.split(row.bits, row.bits.shape[2], axis=2)
    bits = reduce(lambda a, b: compute(combiner, (a, b), width, width), lanes)
    return tainted(bits, everywhere(row.poison_bits.any(axis=2, keepdims=True), width))


def _is_lane(index: Register, lanes: int) -> Words:
    forbid(index.poison, "a lane number is poison")
    forbid(index.bits >= lanes, "a lane number is out of bounds")
    is_lane: Words = index.bits == np.arange(lanes)
    return is_lane


def _extract(op: Op, operands: Sequence[Register]) -> Register:
    chosen = _is_lane(operands[1], op.operands[0].type.count)
    if operands[1].bits.size == 1:
        lane = operands[1].bits.item()
        return operands[0].map(lambda a: a if a.shape[2] == 1 else a[..., lane : lane + 1])
    return operands[0].map(lambda a: (a * chosen).max(axis=2, keepdims=True))


def _insert(op: Op, operands: Sequence[Register]) -> Register:
    (lane, into, index), count = operands, op.type.count
    chosen = _is_lane(index, count)
    bits = np.where(chosen, lane.bits, into.bits)
    if lane.poison is None and into.poison is None:
        return Register(bits)
    return tainted(bits, np.where(chosen, lane.poison_bits, into.poison_bits))


VECTOR_OPS: dict[OpKind, Callable[[Op, Sequence[Register]], Register]] = {
    vector.BITCAST: _bitcast,
    kernel.PACK: _bitcast,
    kernel.UNPACK: _bitcast,
    vector.BROADCAST: lambda _, operands: operands[0],
    vector.SHUFFLE: _shuffle,
    vector.REDUCTION: _reduce,
    kernel.EXTRACT_LANE: _extract,
    kernel.INSERT_LANE: _insert,
}
