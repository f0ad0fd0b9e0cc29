"""The meaning of masks, and of ops under `vector.mask`."""

from collections.abc import Sequence

import numpy as np

from difftest.ir.ops import contraction, masks, vector
from difftest.reference.arith import identity_of
from difftest.reference.memory import active_lanes, blend
from difftest.reference.products import contract
from difftest.reference.values import MEANINGS, OpCall, Sample, means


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
    (op,), (mask,) = call.op.regions[0].ops, call.operands
    operands, active = call.scope.values(op.operands), active_lanes(call, mask)

    def on(*given: Sample) -> OpCall:
        return OpCall(op, given, call.sets, call.scope)

    if op.kind.transfers:
        return MEANINGS[op.kind](on(*operands, mask))
    if op.kind is contraction.CONTRACT:
        return contract(on(*operands), mask)
    if op.kind is contraction.OUTERPRODUCT:
        (whole,) = MEANINGS[op.kind](on(*operands))
        unspecified = Sample(whole.bits, ~active)
        return [blend(active, whole, operands[2] if operands[2:] else unspecified)]
    identity = identity_of(vector.COMBINERS[op.attr("kind")], op.type.bits)
    return MEANINGS[op.kind](on(blend(active, operands[0], Sample.clean(identity)), *operands[1:]))
