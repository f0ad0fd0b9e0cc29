"""Vector transfers in general: from any position, with padding, a mask and permuted axes.

The transfer of a whole tensor is only a reshape, and belongs to the straight-line language. So it
is an op of its own in `vector.py`, under the same name, and `narrowed` chooses between the two.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from difftest.ir.affine import AffineMap, Input
from difftest.ir.ops import rebuild, vector
from difftest.ir.ops.kind import (
    CUSTOM,
    Named,
    OpKind,
    Types,
    require,
    require_container,
    require_indices,
    require_same_element,
    written,
)
from difftest.ir.ops.positions import Shape
from difftest.ir.program import Op, Value
from difftest.ir.types import I1, Type

Operand = TypeVar("Operand")


class Parts(NamedTuple, Generic[Operand]):
    whole: Operand
    """The tensor or the memref."""
    indices: Sequence[Operand]
    given: Operand
    """A read's padding, or the vector to write."""
    mask: Operand | None


def parts(kind: OpKind, operands: Sequence[Operand], map_: AffineMap) -> Parts[Operand]:
    rank = map_.dimensions
    require(rank + 2 <= len(operands) <= rank + 3, f"it needs {rank} indices and at most one mask")
    mask = operands[-1] if len(operands) == rank + 3 else None
    if kind is READ:
        return Parts(operands[0], operands[1 : rank + 1], operands[rank + 1], mask)
    return Parts(operands[1], operands[2 : rank + 2], operands[0], mask)


def parts_of(op: Op) -> Parts[Value]:
    return parts(op.kind, op.operands, op.attr("permutation_map"))


def minor_identity(whole: Type, lanes: Type) -> AffineMap:
    """The map that MLIR takes where the text gives none."""
    require(lanes.rank <= whole.rank, f"{lanes} needs a permutation_map to lie in {whole}")
    return AffineMap.projection(whole.rank, range(whole.rank - lanes.rank, whole.rank))


def followed_axes(map_: AffineMap) -> dict[int, int]:
    """By axis of the tensor, in order, the vector's axis that runs along it."""
    along = {axis.position: n for n, axis in enumerate(map_.results) if isinstance(axis, Input)}
    return dict(sorted(along.items()))


def mask_type(lanes: Type, map_: AffineMap) -> Type:
    """A mask's axes are in the tensor's order, and it has none for a broadcast."""
    return Type(I1, "vector", tuple(lanes.shape[n] for n in followed_axes(map_).values()) or (1,))


def _require_transfer(lanes: Type, operands: Parts[Type], named: Named) -> None:
    whole, map_ = operands.whole, named["permutation_map"]
    require(whole.container in ("tensor", "memref"), f"expected a tensor or a memref, not {whole}")
    require_container("vector", lanes)
    require_same_element(whole, lanes)
    fits = (map_.dimensions, map_.symbols, len(map_.results)) == (whole.rank, 0, lanes.rank)
    require(fits, f"{map_} does not go from the axes of {whole} to those of {lanes}")
    moving = len(followed_axes(map_)) + map_.results.count(0)
    require(moving == lanes.rank, f"each result of {map_} must be 0 or a dimension of its own")
    require(len(named["in_bounds"]) == lanes.rank, f"in_bounds needs {lanes.rank} entries")
    require_indices(operands.indices, whole.rank)
    wanted = mask_type(lanes, map_)
    require(operands.mask in (None, wanted), f"the mask must be {wanted}")


def _read(operands: Types, result: Type | None, named: Named) -> Types:
    lanes, split = written(result), parts(READ, operands, named["permutation_map"])
    _require_transfer(lanes, split, named)
    require(split.given is Type(lanes.element), f"the padding must be {lanes.element}")
    return (lanes,)


def _write(operands: Types, _: Type | None, named: Named) -> Types:
    split = parts(WRITE, operands, named["permutation_map"])
    _require_transfer(split.given, split, named)
    require(0 not in named["permutation_map"].results, "a write cannot broadcast")
    return [split.whole] * (split.whole.container == "tensor")


def _mask_shape(op: Op) -> tuple[int, ...]:
    require(parts_of(op).mask is None, "its op has a mask of its own")
    lanes = op.type if op.kind is READ else op.operands[0].type
    return mask_type(lanes, op.attr("permutation_map")).shape


def _written_shape(op: Op, shape: Callable[[Value], Shape]) -> Shape:
    return shape(op.operands[1])


def _rebuild(op: Op, wanted: Type) -> tuple[Op, Type]:
    """The vector may have lost leading axes."""
    map_: AffineMap = op.attr("permutation_map")
    rank = (wanted if op.kind is READ else op.operands[0].type).rank
    kept = map_._replace(results=rebuild.last(map_.results, rank, 0))
    in_bounds = rebuild.last(op.attr("in_bounds"), rank, True)
    return op.with_attrs(permutation_map=kept, in_bounds=in_bounds), wanted


_TRAITS: dict[str, Any] = {
    "variadic": True,
    "attributes": ("in_bounds", "permutation_map"),
    "structured": True,
    "transfers": True,
    "mask_shape": _mask_shape,
    "rebuild": _rebuild,
}

READ = OpKind("vector.transfer_read", CUSTOM, _read, 2, extends=vector.TRANSFER_READ, **_TRAITS)
WRITE = OpKind(
    "vector.transfer_write",
    CUSTOM,
    _write,
    2,
    results=0,
    extends=vector.TRANSFER_WRITE,
    result_shape=_written_shape,
    **_TRAITS,
)


def narrowed(op: Op, constants: Mapping[Value, tuple[int, ...]]) -> Op:
    """The straight-line op, if this transfers a whole tensor as it is. Else the op itself."""
    assert op.kind.extends
    whole, indices, given, mask = parts_of(op)
    lanes = op.type if op.kind is READ else given.type
    is_whole = (
        whole.type is Type(lanes.element, "tensor", lanes.shape)
        and op.attr("permutation_map") == AffineMap.identity(lanes.rank)
        and mask is None
        and all(constants.get(index) == (0,) for index in indices)
    )
    return op._replace(kind=op.kind.extends, attrs=()) if is_whole else op
