"""The meaning of masks, and of ops under `vector.mask`."""

from collections.abc import Callable, Sequence

import numpy as np

from difftest.ir.ops import masks, vector
from difftest.ir.ops.kind import OpKind
from difftest.reference.arith import TOTAL
from difftest.reference.memory import active_lanes, blend
from difftest.reference.values import MEANINGS, Mask, OpCall, Sample, exact, means, wrap

MASKED: dict[OpKind, Callable[[OpCall, Mask], Sequence[Sample]]] = {}
"""The meaning of each op that has a `mask_shape`, given the lanes that are set."""


def _corner(call: OpCall, bounds: Sequence[Sample]) -> Sequence[Sample]:
    shape = call.op.type.shape or (1,)
    inside, poison = np.ones((call.sets, *shape), bool), np.zeros((call.sets, *shape), bool)
    for lane, bound in zip(np.indices(shape), bounds, strict=True):
        bound = bound.map(lambda a: a.reshape(-1, *[1] * len(shape)))
        inside &= lane < bound.bits.astype(np.int64)
        poison |= bound.poison
    made = Sample(inside.astype(np.uint64), poison)
    return [made.map(lambda a: a.reshape(call.sets, *call.op.type.shape))]


@means(masks.CREATE_MASK)
def _create_mask(call: OpCall) -> Sequence[Sample]:
    return _corner(call, call.operands)


@means(masks.CONSTANT_MASK)
def _constant_mask(call: OpCall) -> Sequence[Sample]:
    sizes = call.op.attr("mask_dim_sizes")
    return _corner(call, [Sample.clean(np.full(call.sets, size, np.uint64)) for size in sizes])


@means(masks.STEP)
def _step(call: OpCall) -> Sequence[Sample]:
    return [Sample.clean(np.tile(np.arange(call.op.type.count, dtype=np.uint64), (call.sets, 1)))]


@means(masks.MASK)
def _mask(call: OpCall) -> Sequence[Sample]:
    (masked,) = call.op.regions[0].ops
    operands = call.scope.values(masked.operands)
    active = active_lanes(call, call.operands[0])
    return MASKED[masked.kind](OpCall(masked, operands, call.sets, call.scope), active)


def _masked_reduction(call: OpCall, active: Mask) -> Sequence[Sample]:
    """Lanes that are off count as the combiner's identity, which is found by trying."""
    combiner, width = vector.COMBINERS[call.op.attr("kind")], call.op.type.bits
    half = 2 ** (width - 1)
    corners = np.array([0, 1, half - 1, half, 2 * half - 1], np.uint64)
    numbers = exact(corners, width, combiner.signed)
    keeps = (wrap(TOTAL[combiner](numbers[:, None], numbers), width) == corners).all(axis=1)
    lanes = blend(active, call.operands[0], Sample.clean(corners[keeps][:1]))
    return MEANINGS[call.op.kind](
        OpCall(call.op, [lanes, *call.operands[1:]], call.sets, call.scope)
    )


MASKED[vector.REDUCTION] = _masked_reduction
