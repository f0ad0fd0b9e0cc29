"""The tensor ops."""

from collections.abc import Callable, Mapping, Sequence
from math import prod
from typing import Any

from difftest.ir.expr import Size, combine, product
from difftest.ir.ops import nests, positions, rebuild
from difftest.ir.ops.kind import (
    CUSTOM,
    Named,
    OpKind,
    Types,
    require,
    require_container,
    require_indices,
    require_inside,
    require_same_element,
    written,
)
from difftest.ir.ops.positions import Context, Piece, Shape
from difftest.ir.program import Op, Value
from difftest.ir.types import DYNAMIC, INDEX, Type, scalar

Groups = Sequence[Sequence[int]]
"""For each axis of a collapsed tensor, the axes of the expanded one that make it up."""


def _empty(operands: Types, result: Type | None, _: Named) -> Types:
    result = written(result)
    require_container("tensor", result)
    require_indices(operands, result.shape.count(DYNAMIC))
    return (result,)


def _splat(operands: Types, result: Type | None, named: Named) -> Types:
    require(operands[0] is scalar(written(result).element), f"{operands[0]} is not its element")
    return _empty(operands[1:], result, named)


def _dim(operands: Types, _: Type | None, __: Named) -> Types:
    require_container("tensor", operands[0])
    require_indices(operands[1:], 1)
    return (scalar(INDEX),)


def _check_axis(op: Op, constants: Mapping[Value, tuple[int, ...]]) -> None:
    axis = constants[op.operands[1]][0]
    require(axis < op.operands[0].type.rank, f"there is no dimension {axis}")


def _extract(operands: Types, _: Type | None, __: Named) -> Types:
    require_container("tensor", operands[0])
    require_indices(operands[1:], operands[0].rank)
    return (scalar(operands[0].element),)


def _collapsed(wide: Type, groups: Groups) -> Type:
    parts = [[wide.shape[axis] for axis in group] for group in groups]
    return wide.with_shape(DYNAMIC if DYNAMIC in sizes else prod(sizes) for sizes in parts)


def _require_collapses(wide: Type, narrow: Type, groups: Groups) -> None:
    require_container("tensor", wide, narrow)
    require_same_element(wide, narrow)
    if groups:
        in_order = [axis for group in groups for axis in group] == list(range(wide.rank))
        require(in_order and all(groups), f"the groups must list the axes of {wide} in order")
    else:
        require(set(wide.shape) <= {1}, f"{wide} has more than one element")
    require(_collapsed(wide, groups) is narrow, f"those groups of {wide} do not give {narrow}")


def _collapse_shape(operands: Types, result: Type | None, named: Named) -> Types:
    _require_collapses(operands[0], written(result), named["reassociation"])
    return (written(result),)


def _expand_shape(operands: Types, result: Type | None, named: Named) -> Types:
    result = written(result)
    _require_collapses(result, operands[0], named["reassociation"])
    require(named["output_shape"] == result.shape, f"the output shape is not that of {result}")
    return _empty(operands[1:], result, named)


def _collapsed_shape(op: Op, shape: Callable[[Value], Shape]) -> Shape:
    wide = shape(op.operands[0])
    return [product(wide[axis] for axis in axes) for axes in op.attr("reassociation")]


def _regrouped(op: Op, wide: Type, narrow: Type) -> Groups:
    """The old groups of axes if the ranks allow, else one group of all the leading axes."""
    groups: Groups = op.attr("reassociation")
    if len(groups) == narrow.rank and sum(map(len, groups)) == wide.rank:
        return groups
    leading = wide.rank - narrow.rank + 1
    require(leading > 0, "there are too few axes to group")
    groups = (tuple(range(leading)), *((axis,) for axis in range(leading, wide.rank)))
    return groups if narrow.rank else ()


def _rebuild_collapse(op: Op, wanted: Type) -> tuple[Op, Type]:
    groups = _regrouped(op, op.operands[0].type, wanted)
    return op.with_attrs(reassociation=groups), _collapsed(op.operands[0].type, groups)


def _rebuild_expand(op: Op, wanted: Type) -> tuple[Op, Type]:
    groups = _regrouped(op, wanted, op.operands[0].type)
    return op.with_attrs(reassociation=groups, output_shape=wanted.shape), wanted


def kept_axes(sizes: tuple[int, ...], part: Type) -> list[int]:
    """Which of a slice's axes its type keeps: it may leave out those of size 1."""
    kept: list[int] = []
    for axis, size in enumerate(sizes):
        if part.shape[len(kept) : len(kept) + 1] == (size,):
            kept.append(axis)
        else:
            require(size == 1, f"the sizes do not give {part}")
    require(len(kept) == part.rank, f"the sizes do not give {part}")
    return kept


def _require_slice(part: Type, whole: Type, named: Named, indices: Types) -> None:
    require_container("tensor", part, whole)
    require_same_element(part, whole)
    offsets, sizes, strides = named["offsets"], named["sizes"], named["strides"]
    complete = len(offsets) == len(sizes) == len(strides) == whole.rank
    require(complete, f"{whole} needs {whole.rank} offsets, sizes and strides")
    require(DYNAMIC not in strides, "a stride must be a positive constant")
    require_indices(indices, (offsets + sizes).count(DYNAMIC))
    for bounds in zip(offsets, sizes, strides, whole.shape, strict=True):
        require_inside(*bounds)
    kept_axes(sizes, part)


def _extract_slice(operands: Types, result: Type | None, named: Named) -> Types:
    _require_slice(written(result), operands[0], named, operands[1:])
    return (written(result),)


def _insert_slice(operands: Types, _: Type | None, named: Named) -> Types:
    _require_slice(operands[0], operands[1], named, operands[2:])
    return (operands[1],)


def _slice_sizes(op: Op) -> tuple[Value, ...]:
    return op.operands[len(op.operands) - op.attr("sizes").count(DYNAMIC) :]


def _rebuild_slice(op: Op, wanted: Type) -> tuple[Op, Type]:
    """A stride stays if the slice still fits with it."""
    whole, part = rebuild.whole_and_part(op, wanted)
    require(part.rank <= whole.rank, "the part has more axes than the whole")
    old = op.attr("sizes")
    if len(old) == whole.rank and len(old) - old.count(1) == part.rank:
        # It leaves out the same axes as before.
        given = iter(part.shape)
        part = part.with_shape([1 if size == 1 else next(given) for size in old])
    sizes, room = rebuild.slice_sizes(whole, part)
    strides = list(rebuild.last(op.attr("strides"), whole.rank, 1))
    for axis, size in enumerate(sizes):
        if (strides[axis] - 1) * (size - 1) > room[axis]:
            strides[axis] = 1
        room[axis] -= (strides[axis] - 1) * max(size - 1, 0)
    offsets = rebuild.slice_offsets(op, room)
    return op.with_attrs(offsets=offsets, sizes=sizes, strides=tuple(strides)), wanted


def _concat(operands: Types, result: Type | None, named: Named) -> Types:
    result, along = written(result), named["dim"]
    require_container("tensor", result, *operands)
    require_same_element(result, *operands)
    require(all(part.rank == result.rank for part in operands), "the ranks differ")
    require(0 <= along < result.rank, f"{result} has no dimension {along}")
    for axis, size in enumerate(result.shape):
        sizes = [part.shape[axis] for part in operands]
        if axis == along:
            sizes = [DYNAMIC if DYNAMIC in sizes else sum(sizes)]
        require(len({size, *sizes} - {DYNAMIC}) <= 1, f"the sizes of dimension {axis} do not fit")
    return (result,)


def _concat_shape(op: Op, shape: Callable[[Value], Shape]) -> Shape:
    axis, first = op.attr("dim"), shape(op.operands[0])
    return [*first[:axis], sum(shape(part)[axis] for part in op.operands), *first[axis + 1 :]]


def _rebuild_concat(op: Op, wanted: Type) -> tuple[Op, Type]:
    first = op.operands[0].type
    if not all(x.type.is_static and x.type.rank == first.rank > 0 for x in op.operands):
        return op, wanted
    shape, axis = list(first.shape), max(0, op.attr("dim") - op.type.rank + first.rank)
    shape[axis] = sum(part.type.shape[axis] for part in op.operands)
    return op.with_attrs(dim=axis), first.with_shape(shape)


def _insert(operands: Types, _: Type | None, named: Named) -> Types:
    (element,) = _extract(operands[1:], None, named)
    require(operands[0] is element, f"{operands[0]} is not the element of {operands[1]}")
    return (operands[1],)


def _from_elements(operands: Types, result: Type | None, _: Named) -> Types:
    result = written(result)
    require_container("tensor", result)
    fits = result.is_static and len(operands) == result.count
    fits &= set(operands) == {scalar(result.element)}
    require(fits, f"the operands are not the elements of {result}")
    return (result,)


def _element_sources(op: Op, _: int, index: Size, __: Context) -> list[Piece]:
    last = len(op.operands) - 1
    return [*(Piece(combine("<", index, n + 1), n, 0) for n in range(last)), Piece(1, last, 0)]


def _rebuild_from_elements(op: Op, wanted: Type) -> tuple[Op, Type]:
    return op._replace(operands=op.operands[: wanted.count]), wanted


def _cast(operands: Types, result: Type | None, _: Named) -> Types:
    source, result = operands[0], written(result)
    require_container("tensor", source, result)
    require_same_element(source, result)
    sizes = zip(source.shape, result.shape, strict=False)
    agree = source.rank == result.rank and all(len({*pair} - {DYNAMIC}) < 2 for pair in sizes)
    require(agree, f"{source} cannot be {result}")
    return (result,)


def _rebuild_cast(op: Op, wanted: Type) -> tuple[Op, Type]:
    source = op.operands[0].type
    sizes = zip(source.shape, rebuild.last(wanted.shape, source.rank, 1), strict=True)
    return op, source.with_shape(new if DYNAMIC in (old, new) else old for old, new in sizes)


def _reshape(operands: Types, result: Type | None, _: Named) -> Types:
    (source, sizes), result = operands, written(result)
    require_container("tensor", source, sizes, result)
    require_same_element(source, result)
    lists_sizes = sizes.shape == (result.rank,) and sizes.element.kind != "float"
    require(lists_sizes, f"{sizes} cannot hold the sizes of {result}")
    differ = source.is_static and result.is_static and source.count != result.count
    require(not differ, f"{source} and {result} differ in their element count")
    return (result,)


def _generate(operands: Types, result: Type | None, named: Named) -> Types:
    (result,) = _empty(operands, result, named)
    nests.scalar_body(named, [scalar(INDEX)] * result.rank, [result])
    return (result,)


def _padded(source: Type, named: Named) -> Type:
    low, high = named["low"], named["high"]
    require(len(low) == len(high) == source.rank, f"{source} needs {source.rank} lows and highs")
    axes = zip(low, source.shape, high, strict=True)
    return source.with_shape(DYNAMIC if DYNAMIC in parts else sum(parts) for parts in axes)


def _pad(operands: Types, result: Type | None, named: Named) -> Types:
    """The written type may know a size that the operands leave to run time."""
    require_container("tensor", operands[0])
    padded = _padded(operands[0], named)
    require_indices(operands[1:], (named["low"] + named["high"]).count(DYNAMIC))
    (result,) = _cast([padded], result or padded, named)
    known = zip(padded.shape, result.shape, strict=True)
    require(all(size in (DYNAMIC, other) for size, other in known), f"it gives {padded}")
    nests.scalar_body(named, [scalar(INDEX)] * result.rank, [result])
    return (result,)


def _rebuild_pad(op: Op, wanted: Type) -> tuple[Op, Type]:
    """It pads less where that gives the wanted size."""
    source = op.operands[0].type
    low, high = (list(rebuild.last(op.attr(end), source.rank, 0)) for end in ("low", "high"))
    for axis, size in enumerate(rebuild.last(wanted.shape, source.rank, DYNAMIC)):
        if DYNAMIC not in (size, source.shape[axis], low[axis], high[axis]):
            room = max(size - source.shape[axis], 0)
            low[axis] = min(low[axis], room)
            high[axis] = room - low[axis]
    op = op.with_attrs(low=tuple(low), high=tuple(high))
    return op, _padded(source, dict(op.attrs))


def _after_first(op: Op) -> tuple[Value, ...]:
    return op.operands[1:]


_SLICE = "{@offsets} {@sizes} {@strides}"
_SLICE_TRAITS: dict[str, Any] = {
    "variadic": True,
    "attributes": ("offsets", "sizes", "strides"),
    "sizes": _slice_sizes,
    "rebuild": _rebuild_slice,
}

EMPTY = OpKind(
    "tensor.empty",
    "($*) : {r0}",
    _empty,
    0,
    variadic=True,
    uninitialised=True,
    sizes=lambda op: op.operands,
)
DIM = OpKind(
    "tensor.dim",
    "$, $ : {t0}",
    _dim,
    2,
    reads_size=True,
    roles={1: "parameter"},
    check_constants=_check_axis,
)
SPLAT = OpKind(
    "tensor.splat",
    "${dynamic_sizes} : {r0}",
    _splat,
    1,
    variadic=True,
    moves=positions.broadcast,
    repeats=True,
    sizes=_after_first,
)
EXTRACT = OpKind(
    "tensor.extract",
    "$[$*] : {t0}",
    _extract,
    1,
    variadic=True,
    moves=positions.extract,
    extracts=True,
    indices=slice(1, None),
)
COLLAPSE_SHAPE = OpKind(
    "tensor.collapse_shape",
    "$ {reassociation} : {t0} into {r0}",
    _collapse_shape,
    1,
    attributes=("reassociation",),
    reshapes=True,
    result_shape=_collapsed_shape,
    rebuild=_rebuild_collapse,
)
EXPAND_SHAPE = OpKind(
    "tensor.expand_shape",
    "$ {reassociation} output_shape {@output_shape} : {t0} into {r0}",
    _expand_shape,
    1,
    variadic=True,
    attributes=("output_shape", "reassociation"),
    reshapes=True,
    sizes=_after_first,
    rebuild=_rebuild_expand,
)
EXTRACT_SLICE = OpKind(
    "tensor.extract_slice",
    "$" + _SLICE + " : {t0} to {r0}",
    _extract_slice,
    1,
    moves=positions.extract,
    extracts=True,
    **_SLICE_TRAITS,
)
INSERT_SLICE = OpKind(
    "tensor.insert_slice",
    "$ into $" + _SLICE + " : {t0} into {t1}",
    _insert_slice,
    2,
    moves=positions.insert,
    inserts=True,
    **_SLICE_TRAITS,
)
CONCAT = OpKind(
    "tensor.concat",
    "dim({dim}) $* : {signature}",
    _concat,
    1,
    variadic=True,
    attributes=("dim",),
    moves=positions.joined("dim"),
    joins=True,
    result_shape=_concat_shape,
    rebuild=_rebuild_concat,
)
INSERT = OpKind(
    "tensor.insert",
    "$ into $[$*] : {t1}",
    _insert,
    2,
    variadic=True,
    structured=True,
    moves=positions.insert,
    inserts=True,
    indices=slice(2, None),
)
FROM_ELEMENTS = OpKind(
    "tensor.from_elements",
    "$* : {r0}",
    _from_elements,
    1,
    variadic=True,
    structured=True,
    moves=_element_sources,
    rebuild=_rebuild_from_elements,
)
CAST = OpKind(
    "tensor.cast",
    "$ : {t0} to {r0}",
    _cast,
    1,
    structured=True,
    reshapes=True,
    rebuild=_rebuild_cast,
)
RESHAPE = OpKind(
    "tensor.reshape", "$($) : {signature}", _reshape, 2, structured=True, reshapes=True
)
"""Operand 1 holds the result's sizes."""
_GENERATES: dict[str, Any] = dict.fromkeys(("variadic", "regions", "structured", "generates"), True)
GENERATE = OpKind(
    "tensor.generate", CUSTOM, _generate, 0, sizes=lambda op: op.operands, **_GENERATES
)
PAD = OpKind(
    "tensor.pad",
    CUSTOM,
    _pad,
    1,
    attributes=("high", "low", "nofold"),
    sizes=_after_first,
    rebuild=_rebuild_pad,
    **_GENERATES,
)
"""Its region gives the elements around operand 0."""
