"""The rules of `lower-control` for masks."""

from collections.abc import Sequence
from functools import reduce
from itertools import product

from difftest.ir.builder import Builder
from difftest.ir.ops import arith, contraction, vector
from difftest.ir.program import Op, Value
from difftest.ir.types import I32, Type
from difftest.passes.lower_linalg import lower_contract


def _lanes(mask: Type) -> list[tuple[int, ...]]:
    return list(product(*map(range, mask.shape or (1,))))


def lower_constant_mask(op: Op, build: Builder) -> Value:
    sizes = op.attr("mask_dim_sizes")
    inside = [all(map(int.__lt__, lane, sizes)) for lane in _lanes(op.type)]
    return build.constant(list(map(int, inside)), op.type)


def lower_create_mask(op: Op, build: Builder) -> Value:
    """On each axis, lane < bound. A bound is clamped first, so that 32 bits hold it."""
    lanes, words, tests = _lanes(op.type), op.type.with_element(I32), []
    for axis, bound in enumerate(op.operands):
        clamped = build.binary(arith.MINSI, build.binary(arith.MAXSI, bound, 0), len(lanes))
        word = build.op(arith.INDEX_CAST, clamped, to=Type(I32))
        numbers = build.constant([lane[axis] for lane in lanes], words)
        tests.append(build.cmpi("slt", numbers, build.op(vector.BROADCAST, word, to=words)))
    return reduce(build.andi, tests)


def lower_masked(op: Op, build: Builder) -> Value | Sequence[Value]:
    (mask,), (masked,) = op.operands, op.regions[0].ops
    first, *rest = masked.operands
    if masked.kind.transfers:
        return build.copy(masked._replace(operands=(*masked.operands, mask)))
    if masked.kind is contraction.CONTRACT:
        return lower_contract(masked, build, mask)
    if masked.kind is contraction.OUTERPRODUCT:
        (whole,) = build.copy(masked)
        return build.select(mask, whole, rest[1]) if rest[1:] else whole
    lanes = build.select(mask, first, vector.identity(masked.attr("kind"), first.type.bits))
    return build.copy(masked._replace(operands=(lanes, *rest)))
