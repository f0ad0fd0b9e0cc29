"""What the uses of a value ask of it, so that inputs can be made defined instead of filtered."""

from collections.abc import Iterator
from typing import NamedTuple

from difftest.ir.ops import tensor, tosa, vector
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op, Program, Value
from difftest.ir.types import DYNAMIC, INDEX, scalar

# TOSA leaves these undefined when the result does not fit in i32.
_MUST_FIT = frozenset((tosa.ADD, tosa.SUB, tosa.ABS, tosa.NEGATE))
_KEEPS_VALUES = ("cast", "reshape", "move")


class Demand(NamedTuple):
    below: int | None = None
    """A shift amount or a position: unsigned, and less than this."""
    inside: bool = False
    """A position along a dimension of run-time size."""
    nonzero: bool = False
    seldom_minus_one: bool = False
    """A signed divisor. Among many narrow lanes, some dividend is always the most negative."""
    headroom: bool = False
    """Signed, with a spare top bit: the sum or difference of two such values fits."""

    def __and__(self, other: "Demand") -> "Demand":
        bounds = [bound for bound in (self.below, other.below) if bound is not None]
        return Demand(min(bounds, default=None), *map(any, zip(self[1:], other[1:], strict=True)))


ANYTHING = Demand()
HEADROOM = Demand(headroom=True)


def operand_demand(kind: OpKind, position: int, bits: int) -> Demand:
    role = kind.roles.get(position)
    if role == "amount":
        return Demand(below=bits)
    if role == "divisor":
        return Demand(nonzero=True, seldom_minus_one=kind.signed)
    if kind.signed and kind.roles.get(1) == "divisor" and bits == 1:
        return Demand(below=1)
    if (role == "table" and bits == 16) or (kind in _MUST_FIT and bits == 32):
        return HEADROOM
    return ANYTHING


def _positions(op: Op) -> Iterator[tuple[Value, Demand]]:
    """Each run-time position of `op`, with its bound."""
    inserts = op.kind in (vector.INSERT, tensor.INSERT_SLICE)
    whole, *indices = op.operands[inserts:]
    offsets = op.attr("position") or op.attr("offsets") or (DYNAMIC,) * len(indices)
    ones = (1,) * len(offsets)
    axes = zip(
        offsets,
        op.attr("sizes") or ones,
        op.attr("strides") or ones,
        whole.type.shape,
        strict=False,
    )
    demands = [
        Demand(inside=True)
        if extent == DYNAMIC
        else Demand(below=extent - (max(size, 1) - 1) * stride)
        for offset, size, stride, extent in axes
        if offset == DYNAMIC
    ]
    return zip(indices, demands, strict=False)


def direct_demands(op: Op) -> list[tuple[Value, Demand]]:
    """Empty unless the values of its operands can make `op` undefined."""
    if op.kind.family == "move" and op.kind not in (tensor.SPLAT, vector.BROADCAST):
        return list(_positions(op)) if op.operands[-1].type is scalar(INDEX) else []
    if not op.kind.roles and op.kind not in _MUST_FIT:
        return []
    return [(v, operand_demand(op.kind, at, v.type.bits)) for at, v in enumerate(op.operands)]


def argument_demands(program: Program) -> list[Demand]:
    """Demands pass back through the ops that only move or resize values."""
    demands: dict[Value, Demand] = {}
    for op in reversed(program.ops):
        asked = direct_demands(op)
        if op.kind.family in _KEEPS_VALUES and op.result in demands:
            demand = demands[op.result]
            for operand in op.operands:
                if op.kind.family != "cast" and operand.type.element != op.type.element:
                    continue
                # An extension makes headroom, and a truncation may drop any high bits.
                if operand.type.bits < op.type.bits:
                    asked.append((operand, demand._replace(headroom=False)))
                else:
                    asked.append((operand, demand))
        for operand, demand in asked:
            demands[operand] = demands.get(operand, ANYTHING) & demand
    return [demands.get(argument, ANYTHING) for argument in program.arguments]
