"""TOSA's ops that move elements about, on static shapes.

MLIR gives several of them their sizes through a `tosa.const_shape`. Here the sizes are attributes,
so that position maps and the reducer see them, and only the text has that op.
"""

from collections.abc import Callable
from itertools import permutations
from math import prod
from typing import Any

from difftest.ir.expr import Size, combine
from difftest.ir.ops import positions
from difftest.ir.ops.kind import (
    CUSTOM,
    Named,
    OpKind,
    Signature,
    Types,
    require,
    require_container,
    require_inside,
    require_same_element,
    written,
)
from difftest.ir.ops.positions import Context, Piece, Shape, by_coordinates
from difftest.ir.ops.rebuild import clamped, last
from difftest.ir.program import Op
from difftest.ir.types import I32, Type, tensor

INTEGERS = ((8, 8), (16, 16), (32, 32))
_ANY = ((1, 1), *INTEGERS)


def declare(name: str, signature: Signature, arity: int, widths: Any, **traits: Any) -> OpKind:
    return OpKind(
        f"tosa.{name}", CUSTOM, signature, arity, widths=widths, structured=True, **traits
    )


def require_static(*types: Type) -> None:
    require_container("tensor", *types)
    for type_ in types:
        require(type_.is_static, f"the dynamic size in {type_} is outside the language")
        require(type_.element.kind != "index", "TOSA has no tensors of index")


def require_rank(rank: int, *types: Type) -> None:
    for type_ in types:
        require(type_.rank == rank, f"expected a rank of {rank}, not {type_}")


def require_axis(source: Type, axis: int) -> None:
    require(0 <= axis < source.rank, f"{source} has no axis {axis}")


def _for_each_axis(source: Type, named: Named, name: str, each: int = 1) -> tuple[int, ...]:
    require_static(source)
    require(source.rank, "its operand needs at least one axis")
    entries: tuple[int, ...] = named[name]
    require(len(entries) == each * source.rank, f"{source} needs {each * source.rank} of {name}")
    return entries


def _identity(operands: Types, _: Type | None, __: Named) -> Types:
    require_static(*operands)
    return operands


def _reshape(operands: Types, result: Type | None, _: Named) -> Types:
    (source,), result = operands, written(result)
    require_static(source, result)
    require_same_element(source, result)
    require(source.count == result.count, f"{source} and {result} differ in size")
    return (result,)


def _rebuild_reshape(op: Op, wanted: Type) -> tuple[Op, Type]:
    """The last axis takes up what the others leave."""
    source = op.operands[0].type
    if source.count == wanted.count:
        return op, source.with_shape(wanted.shape)
    leading = wanted.shape[:-1]
    if source.count % prod(leading):
        leading = (1,) * len(leading)
    return op, source.with_shape((*leading, source.count // prod(leading)))


def _transpose(operands: Types, _: Type | None, named: Named) -> Types:
    (source,), order = operands, _for_each_axis(operands[0], named, "perms")
    require(sorted(order) == list(range(source.rank)), f"{list(order)} is no permutation")
    return (source.with_shape(source.shape[axis] for axis in order),)


@by_coordinates
def _transpose_sources(op: Op, at: list[Size], shape: Shape) -> list[Size]:
    return [at[op.attr("perms").index(axis)] for axis in range(len(shape))]


def _orders(source: Type) -> list[Named]:
    usable = source.container == "tensor" and source.is_static and source.rank
    return [{"perms": order} for order in permutations(range(source.rank)) if usable]


def _rebuild_transpose(op: Op, wanted: Type) -> tuple[Op, Type]:
    """The axes that remain keep their order."""
    order, rank = op.attr("perms"), op.operands[0].type.rank
    added = rank - len(order)
    kept = (axis + added for axis in order if axis + added >= 0)
    return op.with_attrs(perms=(*range(added), *kept)), wanted


def _slice(operands: Types, _: Type | None, named: Named) -> Types:
    (source,) = operands
    start, size = (_for_each_axis(source, named, name) for name in ("start", "size"))
    require(min(start) >= 0 and min(size) >= 1, "a start is negative, or a size is below 1")
    for first, count, extent in zip(start, size, source.shape, strict=True):
        require_inside(first, count, 1, extent)
    return (source.with_shape(size),)


@by_coordinates
def _slice_sources(op: Op, at: list[Size], _: Shape) -> list[Size]:
    return [here + first for here, first in zip(at, op.attr("start"), strict=True)]


def _rebuild_slice(op: Op, wanted: Type) -> tuple[Op, Type]:
    whole = op.operands[0].type.shape
    size = tuple(map(min, last(wanted.shape, len(whole), 1), whole))
    room = [extent - count for extent, count in zip(whole, size, strict=True)]
    return op.with_attrs(start=clamped(op.attr("start"), room), size=size), wanted


def _tile(operands: Types, _: Type | None, named: Named) -> Types:
    (source,), times = operands, _for_each_axis(operands[0], named, "multiples")
    require(min(times) >= 1, "a multiple must be at least 1")
    return (source.with_shape(map(prod, zip(source.shape, times, strict=True))),)


@by_coordinates
def _tile_sources(_: Op, at: list[Size], shape: Shape) -> list[Size]:
    return [here % size for here, size in zip(at, shape, strict=True)]


def _rebuild_tile(op: Op, wanted: Type) -> tuple[Op, Type]:
    shape = op.operands[0].type.shape
    sizes = zip(last(wanted.shape, len(shape), 1), shape, strict=True)
    return op.with_attrs(multiples=tuple(-(-whole // part) for whole, part in sizes)), wanted


def _pad(operands: Types, _: Type | None, named: Named) -> Types:
    (source, filler), padding = operands, _for_each_axis(operands[0], named, "padding", 2)
    require(filler is source.with_shape((1,)), f"it cannot pad {source} with {filler}")
    require(min(padding) >= 0, "the padding must not be negative")
    sizes = zip(padding[::2], source.shape, padding[1::2], strict=True)
    return (source.with_shape(map(sum, sizes)),)


def _pad_sources(op: Op, _: int, index: Size, context: Context) -> list[Piece]:
    shape, padded = op.operands[0].type.shape, op.type.shape
    coordinates = zip(positions.coordinates(index, padded), op.attr("padding")[::2], strict=True)
    at = [here - before for here, before in coordinates]
    inside: Size = 1
    for here, size, whole in zip(at, shape, padded, strict=True):
        if size != whole:
            inside = combine("and", inside, combine("<", here, size))
    return [Piece(inside, 0, positions.flatten(at, shape)), Piece(1, 1, 0)]


def _rebuild_pad(op: Op, wanted: Type) -> tuple[Op, Type]:
    shape = op.operands[0].type.shape
    sizes = zip(last(wanted.shape, len(shape), 1), shape, strict=True)
    room = [max(whole - part, 0) for whole, part in sizes]
    sides = zip(clamped(op.attr("padding")[::2], room), room, strict=True)
    padding = tuple(n for before, spare in sides for n in (before, spare - before))
    return op.with_attrs(padding=padding), wanted


def _concat(operands: Types, _: Type | None, named: Named) -> Types:
    first, axis = operands[0], named["axis"]
    require_static(*operands)
    require_same_element(*operands)
    require_rank(first.rank, *operands)
    require_axis(first, axis)
    before, after = first.shape[:axis], first.shape[axis + 1 :]
    for part in operands:
        fits = (part.shape[:axis], part.shape[axis + 1 :]) == (before, after)
        require(fits, f"{first} and {part} differ in another axis than {axis}")
    return (first.with_shape((*before, sum(part.shape[axis] for part in operands), *after)),)


def rebuild_axis(dropped: int = 0) -> Callable[[Op, Type], tuple[Op, Type]]:
    """For an op whose result has `dropped` fewer axes than its operand."""

    def rebuild(op: Op, wanted: Type) -> tuple[Op, Type]:
        added = op.operands[0].type.rank - dropped - op.type.rank
        return op.with_attrs(axis=max(0, op.attr("axis") + added)), wanted

    return rebuild


def _gather(operands: Types, _: Type | None, __: Named) -> Types:
    values, indices = operands
    require_static(values, indices)
    require_rank(3, values)
    require_rank(2, indices)
    require(indices.element == I32, f"the indices must be i32, not {indices.element}")
    require(values.shape[0] == indices.shape[0], "the batch sizes differ")
    return (tensor((*indices.shape, values.shape[2]), values.element),)


IDENTITY = declare("identity", _identity, 1, (*_ANY, (4, 4), (48, 48)), reshapes=True)
RESHAPE = declare("reshape", _reshape, 1, _ANY, reshapes=True, rebuild=_rebuild_reshape)
TRANSPOSE = declare(
    "transpose",
    _transpose,
    1,
    _ANY,
    attributes=("perms",),
    moves=_transpose_sources,
    choices=_orders,
    rebuild=_rebuild_transpose,
)
SLICE = declare(
    "slice",
    _slice,
    1,
    _ANY,
    attributes=("size", "start"),
    moves=_slice_sources,
    rebuild=_rebuild_slice,
)
TILE = declare(
    "tile",
    _tile,
    1,
    _ANY,
    attributes=("multiples",),
    moves=_tile_sources,
    rebuild=_rebuild_tile,
)
PAD = declare(
    "pad", _pad, 2, _ANY, attributes=("padding",), moves=_pad_sources, rebuild=_rebuild_pad
)
"""`padding` is the sizes before and after axis 0, then those of axis 1, and so on."""
CONCAT = declare(
    "concat",
    _concat,
    1,
    _ANY,
    variadic=True,
    attributes=("axis",),
    attribute_types={"axis": "i32"},
    moves=positions.joined("axis"),
    joins=True,
    rebuild=rebuild_axis(),
)
GATHER = declare("gather", _gather, 2, INTEGERS, layer=True)
