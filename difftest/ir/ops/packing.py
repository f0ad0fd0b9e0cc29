"""`linalg.pack` and `linalg.unpack`, which cut a tensor into tiles and put it together again."""

from collections.abc import Callable, Sequence
from typing import Any

from difftest.ir.expr import Size, combine
from difftest.ir.ops import positions
from difftest.ir.ops.kind import (
    CUSTOM,
    Named,
    OpKind,
    Types,
    require,
    require_container,
    require_indices,
    require_same_element,
)
from difftest.ir.ops.positions import Context, Piece, Shape
from difftest.ir.program import Op, Value
from difftest.ir.types import DYNAMIC, Type


def outer_order(named: Named, rank: int) -> Sequence[int]:
    """For each outer axis of the packed tensor, the plain tensor's axis."""
    order: Sequence[int] = named["outer_dims_perm"] or range(rank)
    return order


def packed_type(plain: Type, named: Named) -> Type:
    axes, tiles = named["inner_dims_pos"], named["inner_tiles"]
    order = outer_order(named, plain.rank)
    is_valid = sorted({*axes} & {*range(plain.rank)}) == sorted(axes)
    require(is_valid and len(axes) == len(tiles), f"it needs one tile each for axes of {plain}")
    require(sorted(order) == list(range(plain.rank)), "outer_dims_perm is no permutation")
    require(0 not in tiles, "a tile's size must be at least 1")
    outer = list(plain.shape)
    for axis, tile in zip(axes, tiles, strict=True):
        outer[axis] = DYNAMIC if DYNAMIC in (tile, outer[axis]) else -(-outer[axis] // tile)
    return plain.with_shape([*(outer[axis] for axis in order), *tiles])


def _require_packs(plain: Type, packed: Type, sizes: Types, named: Named) -> None:
    require_container("tensor", plain, packed)
    require_same_element(plain, packed)
    require_indices(sizes, named["inner_tiles"].count(DYNAMIC))
    expected = packed_type(plain, named)
    outer = zip(expected.shape[: plain.rank], packed.shape, strict=False)
    fits = packed.rank == expected.rank and packed.shape[plain.rank :] == named["inner_tiles"]
    fits &= all(len({*sizes} - {DYNAMIC}) < 2 for sizes in outer)
    require(fits, f"those tiles of {plain} make {expected}, not {packed}")


def _pack(operands: Types, _: Type | None, named: Named) -> Types:
    plain, packed, *rest = operands
    is_padded = len(rest) > named["inner_tiles"].count(DYNAMIC)
    _require_packs(plain, packed, rest[is_padded:], named)
    if is_padded:
        require(rest[0] is Type(plain.element), f"the padding must be {plain.element}")
        return (packed,)
    for axis, tile in zip(named["inner_dims_pos"], named["inner_tiles"], strict=True):
        divides = DYNAMIC in (tile, plain.shape[axis]) or plain.shape[axis] % tile == 0
        require(divides, f"a tile of {tile} does not divide {plain}, so it needs a padding_value")
    return (packed,)


def _unpack(operands: Types, _: Type | None, named: Named) -> Types:
    _require_packs(operands[1], operands[0], operands[2:], named)
    return (operands[1],)


def tile_operands(op: Op) -> tuple[Value, ...]:
    return op.operands[len(op.operands) - op.attr("inner_tiles").count(DYNAMIC) :]


def has_padding(op: Op) -> bool:
    return len(op.operands) - len(tile_operands(op)) == 3


def _pack_sources(op: Op, _: int, index: Size, context: Context) -> list[Piece]:
    plain, packed = map(context.shape, op.operands[:2])
    here, order = positions.coordinates(index, packed), outer_order(dict(op.attrs), len(plain))
    at = [here[order.index(axis)] for axis in range(len(plain))]
    inside: Size = 1
    for inner, axis in enumerate(op.attr("inner_dims_pos"), len(plain)):
        at[axis] = at[axis] * packed[inner] + here[inner]
        inside = combine("and", inside, combine("<", at[axis], plain[axis]))
    source = positions.flatten(at, plain)
    return [Piece(inside, 0, source), Piece(1, 2, 0)] if has_padding(op) else [Piece(1, 0, source)]


def _unpack_sources(op: Op, _: int, index: Size, context: Context) -> list[Piece]:
    packed, plain = map(context.shape, op.operands[:2])
    outer, within = positions.coordinates(index, plain), []
    for inner, axis in enumerate(op.attr("inner_dims_pos"), len(plain)):
        within.append(outer[axis] % packed[inner])
        outer[axis] = outer[axis] // packed[inner]
    at = [*(outer[axis] for axis in outer_order(dict(op.attrs), len(plain))), *within]
    return [Piece(1, 0, positions.flatten(at, packed))]


def _destination_shape(op: Op, shape: Callable[[Value], Shape]) -> Shape:
    return shape(op.operands[1])


def _rebuild(op: Op, _: Type) -> tuple[Op, Type]:
    """The tiles are as large as the packed operand has them."""
    plain, packed = sorted((value.type for value in op.operands[:2]), key=lambda type_: type_.rank)
    return op.with_attrs(inner_tiles=packed.shape[plain.rank :]), op.operands[1].type


_TRAITS: dict[str, Any] = {
    "variadic": True,
    "structured": True,
    "attributes": ("inner_dims_pos", "inner_tiles", "outer_dims_perm"),
    "sizes": tile_operands,
    "result_shape": _destination_shape,
    "rebuild": _rebuild,
}

PACK = OpKind("linalg.pack", CUSTOM, _pack, 2, moves=_pack_sources, **_TRAITS)
"""Operands: the source, a tensor of the result's shape, the padding if any, and run-time tiles."""
UNPACK = OpKind("linalg.unpack", CUSTOM, _unpack, 2, moves=_unpack_sources, **_TRAITS)
