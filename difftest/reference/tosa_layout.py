"""The meaning of TOSA's ops that move elements, and of its branch and loop."""

from collections.abc import Sequence

import numpy as np

from difftest.ir.ops import tosa_control, tosa_layout
from difftest.reference.control import branch
from difftest.reference.values import OpCall, Sample, means


@means(tosa_layout.RESHAPE, tosa_layout.IDENTITY)
def _reshape(call: OpCall) -> Sequence[Sample]:
    return [call.operands[0].map(lambda a: a.reshape(call.sets, *call.op.type.shape))]


@means(tosa_layout.TRANSPOSE)
def _transpose(call: OpCall) -> Sequence[Sample]:
    axes = (0, *(1 + axis for axis in call.op.attr("perms")))
    return [call.operands[0].map(lambda a: a.transpose(axes))]


def _box(starts: Sequence[int], sizes: Sequence[int]) -> tuple[slice, ...]:
    return slice(None), *(slice(at, at + size) for at, size in zip(starts, sizes, strict=True))


@means(tosa_layout.SLICE)
def _slice(call: OpCall) -> Sequence[Sample]:
    return [call.operands[0].map(lambda a: a[_box(call.op.attr("start"), call.op.attr("size"))])]


@means(tosa_layout.TILE)
def _tile(call: OpCall) -> Sequence[Sample]:
    return [call.operands[0].map(lambda a: np.tile(a, (1, *call.op.attr("multiples"))))]


@means(tosa_layout.PAD)
def _pad(call: OpCall) -> Sequence[Sample]:
    (source, filler), type_ = call.operands, call.op.type
    padded = filler.map(lambda a: a.repeat(type_.count, axis=1).reshape(call.sets, *type_.shape))
    padded = padded.copy()
    inside = _box(call.op.attr("padding")[::2], source.shape)
    padded.bits[inside], padded.poison[inside] = source
    return [padded]


@means(tosa_layout.CONCAT)
def _concat(call: OpCall) -> Sequence[Sample]:
    bits, poison = zip(*call.operands, strict=True)
    axis = 1 + call.op.attr("axis")
    return [Sample(np.concatenate(bits, axis), np.concatenate(poison, axis))]


@means(tosa_layout.GATHER)
def _gather(call: OpCall) -> Sequence[Sample]:
    values, indices = call.operands
    outside = indices.bits >= values.shape[1]
    call.forbid(indices.poison, "an index is poison")
    call.forbid(outside, "an index is out of bounds")
    rows = np.where(outside, 0, indices.bits).astype(np.intp)[..., None]
    return [values.map(lambda a: np.take_along_axis(a, rows, axis=2))]


@means(tosa_control.COND_IF)
def _cond_if(call: OpCall) -> Sequence[Sample]:
    condition, *passed = call.operands
    call.forbid(condition.poison, "the condition is poison")
    return branch(call, (condition.bits.ravel() == 0).astype(np.intp), passed)


@means(tosa_control.WHILE_LOOP)
def _while_loop(call: OpCall) -> Sequence[Sample]:
    (test, body), carried, rows = call.op.regions, call.operands, np.arange(call.sets)
    while True:
        (condition,) = call.scope.run(test, [value.take(rows) for value in carried], rows)
        poisoned = rows[condition.poison.ravel()]
        call.forbid(np.isin(np.arange(call.sets), poisoned), "the condition is poison")
        rows = rows[(condition.bits.ravel() != 0) & call.scope.still_defined(rows)]
        if not len(rows):
            return carried
        yielded = call.scope.run(body, [value.take(rows) for value in carried], rows)
        carried = [old.with_rows(rows, new) for old, new in zip(carried, yielded, strict=True)]
