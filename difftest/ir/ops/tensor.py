"""The tensor ops."""

from math import prod

from difftest.ir.ops.kind import (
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
from difftest.ir.types import DYNAMIC, INDEX, Type, scalar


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


def _extract(operands: Types, _: Type | None, __: Named) -> Types:
    require_container("tensor", operands[0])
    require_indices(operands[1:], operands[0].rank)
    return (scalar(operands[0].element),)


def _require_collapses(wide: Type, narrow: Type, groups: tuple[tuple[int, ...], ...]) -> None:
    require_container("tensor", wide, narrow)
    require_same_element(wide, narrow)
    if groups:
        in_order = [axis for group in groups for axis in group] == list(range(wide.rank))
        require(in_order and all(groups), f"the groups must list the axes of {wide} in order")
    else:
        require(set(wide.shape) <= {1}, f"{wide} has more than one element")
    parts = [[wide.shape[axis] for axis in group] for group in groups]
    shape = tuple(DYNAMIC if DYNAMIC in sizes else prod(sizes) for sizes in parts)
    require(shape == narrow.shape, f"those groups of {wide} do not give {narrow}")


def _collapse_shape(operands: Types, result: Type | None, named: Named) -> Types:
    _require_collapses(operands[0], written(result), named["reassociation"])
    return (written(result),)


def _expand_shape(operands: Types, result: Type | None, named: Named) -> Types:
    result = written(result)
    _require_collapses(result, operands[0], named["reassociation"])
    require(named["output_shape"] == result.shape, f"the output shape is not that of {result}")
    return _empty(operands[1:], result, named)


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


_SLICE = "{@offsets} {@sizes} {@strides}"
_SLICE_ATTRIBUTES = ("offsets", "sizes", "strides")

EMPTY = OpKind("tensor.empty", "empty", "($*) : {r0}", _empty, 0, variadic=True)
DIM = OpKind("tensor.dim", "size", "$, $ : {t0}", _dim, 2, roles={1: "parameter"})
SPLAT = OpKind("tensor.splat", "move", "${dynamic_sizes} : {r0}", _splat, 1, variadic=True)
EXTRACT = OpKind("tensor.extract", "move", "$[$*] : {t0}", _extract, 1, variadic=True)
COLLAPSE_SHAPE = OpKind(
    "tensor.collapse_shape",
    "reshape",
    "$ {reassociation} : {t0} into {r0}",
    _collapse_shape,
    1,
    attributes=("reassociation",),
)
EXPAND_SHAPE = OpKind(
    "tensor.expand_shape",
    "reshape",
    "$ {reassociation} output_shape {@output_shape} : {t0} into {r0}",
    _expand_shape,
    1,
    variadic=True,
    attributes=("output_shape", "reassociation"),
)
EXTRACT_SLICE = OpKind(
    "tensor.extract_slice",
    "move",
    "$" + _SLICE + " : {t0} to {r0}",
    _extract_slice,
    1,
    variadic=True,
    attributes=_SLICE_ATTRIBUTES,
)
INSERT_SLICE = OpKind(
    "tensor.insert_slice",
    "move",
    "$ into $" + _SLICE + " : {t0} into {t1}",
    _insert_slice,
    2,
    variadic=True,
    attributes=_SLICE_ATTRIBUTES,
)
CONCAT = OpKind(
    "tensor.concat",
    "move",
    "dim({dim}) $* : {signature}",
    _concat,
    1,
    variadic=True,
    attributes=("dim",),
)
