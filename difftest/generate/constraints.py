"""What the uses of a value ask of it, so that inputs can be made defined instead of filtered."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from difftest.ir.limits import MAX_BITS
from difftest.ir.ops import arith, masks, scf, tosa_layers, tosa_layout, transfers
from difftest.ir.ops.kind import OpKind
from difftest.ir.ops.rebuild import last
from difftest.ir.program import Op, Program, Value, walk
from difftest.ir.types import DYNAMIC, INDEX, scalar


class Constraint(NamedTuple):
    below: int = 2**MAX_BITS
    """Unsigned, and less than this: a shift amount, a position, or an operand under `nuw`."""
    signed_bits: int = MAX_BITS
    """Fits in this many bits as a signed number."""
    inside: bool = False
    """A position along a dimension of run-time size."""
    nonzero: bool = False
    seldom_minus_one: bool = False
    """A signed divisor. Among many narrow elements, some dividend is always the most negative."""

    def __and__(self, other: "Constraint") -> "Constraint":
        if self is ANYTHING or other is ANYTHING:
            return other if self is ANYTHING else self
        return Constraint(
            min(self.below, other.below),
            min(self.signed_bits, other.signed_bits),
            *map(any, zip(self[2:], other[2:], strict=True)),
        )

    def bounds(self, bits: int) -> bool:
        return self.below < 1 << bits


ANYTHING = Constraint()
_USUAL_TURNS = 19


@cache
def element_attributes(kind: OpKind) -> list[str]:
    """The attributes that hold a value of the op's element type, such as a clamp's bounds."""
    return [name for name, type_ in kind.attribute_types.items() if type_ == "element"]


@cache
def operand_constraint(kind: OpKind, position: int, bits: int) -> Constraint:
    role = kind.roles.get(position)
    if role == "amount":
        return Constraint(below=bits)
    if role == "divisor":
        return Constraint(nonzero=True, seldom_minus_one=kind.signed)
    if kind.signed and kind.divides and bits == 1:
        return Constraint(below=1)
    if (role == "table" and bits == 16) or (kind.must_fit and bits == 32):
        # The sum or the difference of two such values fits.
        return Constraint(signed_bits=bits - 1)
    return ANYTHING


def _positions(op: Op) -> Iterator[tuple[Value, Constraint]]:
    """Each run-time position of `op`, with its bound."""
    whole, *indices = op.operands[op.kind.main_operand :]
    offsets = op.attr("position") or op.attr("offsets") or (DYNAMIC,) * len(indices)
    ones = (1,) * len(offsets)
    axes = zip(
        offsets,
        op.attr("sizes") or ones,
        op.attr("strides") or ones,
        whole.type.shape,
        strict=False,
    )
    constraints = [
        Constraint(inside=True)
        if extent == DYNAMIC
        else Constraint(below=extent - (max(size, 1) - 1) * stride)
        for offset, size, stride, extent in axes
        if offset == DYNAMIC
    ]
    return zip(indices, constraints, strict=False)


def _flag_constraint(op: Op) -> Constraint:
    """Enough for `nsw` and `nuw` to hold, where one range for all operands is enough."""
    bits = op.type.bits
    if not op.kind.casts:
        bits = max(bits - 1 if op.kind in (arith.ADDI, arith.SUBI) else bits // 2, 1)
    signed = Constraint(signed_bits=bits) if "nsw" in op.flags else ANYTHING
    return (
        signed & Constraint(below=2 ** (bits - ("nsw" in op.flags)))
        if "nuw" in op.flags
        else signed
    )


def _layer_constraints(op: Op) -> dict[int, Constraint]:
    """By operand: indices in range, multipliers not negative, and sums that fit."""
    first = op.operands[0].type
    if op.kind is tosa_layout.GATHER:
        return {1: Constraint(below=first.shape[1])}
    if op.kind is tosa_layers.RESCALE:
        return {1: Constraint(below=2 ** (op.operands[1].type.bits - 1))}
    if op.kind is tosa_layers.REDUCE_SUM:
        spare = (first.shape[op.attr("axis")] - 1).bit_length()
        return {0: Constraint(signed_bits=max(first.bits - spare, 1))}
    factors = dict.fromkeys((0, 1), Constraint(signed_bits=13) if first.bits == 32 else ANYTHING)
    if op.kind is tosa_layers.MATMUL:
        return factors
    if op.kind in (tosa_layers.CONV2D, tosa_layers.DEPTHWISE_CONV2D):
        return factors | {2: Constraint(signed_bits=op.type.bits // 2)}
    return {}


def _most_turns(loop: Op) -> int:
    """Its counter may be a position in any value that its body takes elements of."""
    inside = (op for region in loop.regions for op in walk(region.ops))
    indexed = (op for op in inside if any(v.type is scalar(INDEX) for v in op.operands))
    shapes = (value.type.shape for op in indexed for value in op.operands)
    return min((shape[0] for shape in shapes if shape and shape[0] > 0), default=_USUAL_TURNS)


def _control_constraints(op: Op) -> list[tuple[Value, Constraint]]:
    """Few turns, every case of a switch, and indices that do not overflow."""
    below = _most_turns(op) + 1 if op.kind.loops else _USUAL_TURNS
    if cases := op.attr("cases"):
        below = max(*cases, 0) + 2
    asked = [(v, Constraint(below=below)) for v in op.operands if v.type is scalar(INDEX)]
    if op.kind is scf.FOR:
        asked.append((op.operands[2], Constraint(below=4, nonzero=True)))
        if op.operands[0].type is not scalar(INDEX):
            asked += [(bound, Constraint(signed_bits=6)) for bound in op.operands[:2]]
    return asked


def _transfer_constraints(op: Op) -> list[tuple[Value, Constraint]]:
    """A window that does not promise to stay in bounds may even start past the end."""
    whole, indices, given, _ = transfers.parts_of(op)
    lanes = op.type if op.kind is transfers.READ else given.type
    followed, asked = transfers.followed_axes(op.attr("permutation_map")), []
    for axis, (index, extent) in enumerate(zip(indices, whole.type.shape, strict=True)):
        along = followed.get(axis)
        reach = (
            0 if along is None else lanes.shape[along] - 1 if op.attr("in_bounds")[along] else -1
        )
        asked.append((index, Constraint(below=max(max(extent, 2 * (reach < 0)) - reach, 1))))
    return asked


def _lane_constraints(
    op: Op, known: Mapping[Value, tuple[int, ...]]
) -> list[tuple[Value, Constraint]]:
    """For loads, stores, gathers and scatters: every lane is inside, whether it is on or off."""
    assert op.kind.indices
    whole, indices = op.operands[op.kind.indices.start - 1].type, op.operands[op.kind.indices]
    shapes = [v.type.shape for v in (*op.operands, *op.results) if v.type.container == "vector"]
    spans = zip(whole.shape, last(max(shapes, default=()), whole.rank, 1), strict=True)
    asked = [
        (index, Constraint(inside=True) if size == DYNAMIC else Constraint(max(size - span + 1, 1)))
        for index, (size, span) in zip(indices, spans, strict=True)
    ]
    if op.kind in (masks.GATHER, masks.SCATTER):
        offsets, (start,) = op.operands[-3], known.get(indices[-1], (0,))
        room = min(whole.shape[-1] - start, 2 ** (offsets.type.bits - 1))
        asked.append((offsets, Constraint(below=max(room, 1))))
    return asked


def direct_constraints(
    op: Op, known: Mapping[Value, tuple[int, ...]] | None = None
) -> list[tuple[Value, Constraint]]:
    """Of a straight-line op, empty unless the values of its operands can make it undefined."""
    if op.kind.constant:
        return []
    if op.kind.loops or op.kind.branches or op.kind.computes_index:
        return _control_constraints(op)
    if op.kind.transfers:
        return _transfer_constraints(op)
    if op.kind.layer:
        return [(op.operands[at], asked) for at, asked in _layer_constraints(op).items()]
    if op.kind.by_position:
        bounds = zip(op.operands, op.type.shape or (1,), strict=False)
        return [(bound, Constraint(below=size + 2)) for bound, size in bounds]
    if op.kind.indices and (op.kind.needs_memory or op.kind.gathers):
        return _lane_constraints(op, known or {})
    if op.kind.extracts or op.kind.inserts or op.kind.views:
        return list(_positions(op)) if op.operands[-1].type is scalar(INDEX) else []
    if not (op.kind.roles or op.flags or op.kind.must_fit):
        return []
    return [
        (operand, operand_constraint(op.kind, at, operand.type.bits) & _flag_constraint(op))
        for at, operand in enumerate(op.operands)
    ]


def argument_constraints(program: Program) -> list[Constraint]:
    """Constraints pass back through the ops that only move or resize values."""
    constraints: dict[Value, Constraint] = {}
    known = program.constants()
    for op in reversed(list(walk(program.ops))):
        asked = direct_constraints(op, known)
        passes_back = constraints and (op.kind.casts or op.kind.reshapes or op.kind.moves)
        if passes_back and op.result in constraints:
            alike = [value for value in op.operands if value.type.element == op.type.element]
            asked += [(source, constraints[op.result]) for source in alike or op.operands[:1]]
        for operand, constraint in asked:
            constraints[operand] = constraints.get(operand, ANYTHING) & constraint
    return [constraints.get(argument, ANYTHING) for argument in program.arguments]
