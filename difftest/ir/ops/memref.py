"""Buffers and their views, and the bufferization ops between them and tensors."""

from collections.abc import Sequence
from math import prod
from typing import Any

from difftest.ir.ops import tensor
from difftest.ir.ops.kind import (
    CUSTOM,
    Named,
    OpKind,
    Signature,
    Types,
    require,
    require_container,
    require_indices,
    require_same_element,
    written,
)
from difftest.ir.program import Op
from difftest.ir.types import DYNAMIC, INDEX, Strided, Type, memref, scalar


def _times(known: int | None, size: int) -> int | None:
    if 0 in (known, size):
        return 0
    return None if known is None or size == DYNAMIC else known * size


def layout_of(buffer: Type) -> Strided:
    inner = (buffer.shape[axis + 1 :] for axis in range(buffer.rank))
    return buffer.layout or Strided(tuple(None if DYNAMIC in s else prod(s) for s in inner))


def as_tensor(buffer: Type) -> Type:
    return Type(buffer.element, "tensor", buffer.shape)


def view_type(
    source: Type, offsets: Sequence[int], sizes: Sequence[int], strides: Sequence[int]
) -> Type:
    """The type of a subview that keeps every axis."""
    old = layout_of(source)
    starts = [old.offset, *map(_times, old.strides, offsets)]
    offset = None if None in starts else sum(filter(None, starts))
    return memref(sizes, source.element, Strided(tuple(map(_times, old.strides, strides)), offset))


def _alloc(operands: Types, result: Type | None, _: Named) -> Types:
    result = written(result)
    require_container("memref", result)
    require(result.layout is None, "a new buffer with a layout is outside the language")
    require_indices(operands, result.shape.count(DYNAMIC))
    return (result,)


def _dealloc(operands: Types, _: Type | None, __: Named) -> Types:
    require_container("memref", *operands)
    return ()


def _dim(operands: Types, _: Type | None, __: Named) -> Types:
    require_container("memref", operands[0])
    require_indices(operands[1:], 1)
    return (scalar(INDEX),)


def _load(operands: Types, _: Type | None, __: Named) -> Types:
    require_container("memref", operands[0])
    require_indices(operands[1:], operands[0].rank)
    return (scalar(operands[0].element),)


def _store(operands: Types, _: Type | None, named: Named) -> Types:
    (element,) = _load(operands[1:], None, named)
    require(operands[0] is element, f"it must store {element}, not {operands[0]}")
    return ()


def _require_like_shapes(first: Type, second: Type) -> None:
    require_same_element(first, second)
    pairs = zip(first.shape, second.shape, strict=False)
    alike = first.rank == second.rank and all(a == b or DYNAMIC in (a, b) for a, b in pairs)
    require(alike, f"the shapes of {first} and {second} differ")


def _copy(operands: Types, _: Type | None, __: Named) -> Types:
    require_container("memref", *operands)
    _require_like_shapes(*operands)
    return ()


def _cast(operands: Types, result: Type | None, _: Named) -> Types:
    source, result = operands[0], written(result)
    require_container("memref", source, result)
    _require_like_shapes(source, result)
    old, new = layout_of(source), layout_of(result)
    pairs = zip((old.offset, *old.strides), (new.offset, *new.strides), strict=True)
    if result.layout:
        follows = all(after in (None, before) for before, after in pairs)
    else:
        follows = not source.layout or (source.is_static and old == layout_of(as_tensor(source)))
    require(follows, f"the layout of {result} does not follow from {source}")
    return (result,)


def _subview(operands: Types, result: Type | None, named: Named) -> Types:
    source, result = operands[0], written(result)
    require_container("memref", source, result)
    tensor.EXTRACT_SLICE.signature((as_tensor(source), *operands[1:]), as_tensor(result), named)
    full = view_type(source, named["offsets"], named["sizes"], named["strides"])
    wanted, found = layout_of(full), layout_of(result)
    axes = iter(zip(full.shape, wanted.strides, strict=True))
    kept = all(axis in axes for axis in zip(result.shape, found.strides, strict=True))
    require(kept and wanted.offset == found.offset, f"it gives {full}, not {result}")
    return (result,)


def _rebuild_subview(op: Op, wanted: Type) -> tuple[Op, Type]:
    op, _ = tensor.EXTRACT_SLICE.rebuild(op, wanted)
    full = view_type(op.operands[0].type, *map(op.attr, ("offsets", "sizes", "strides")))
    strides, offset = layout_of(full)
    kept = tuple(strides[axis] for axis in tensor.kept_axes(full.shape, wanted))
    return op, memref(wanted.shape, full.element, Strided(kept, offset))


def _to_tensor(operands: Types, _: Type | None, __: Named) -> Types:
    require_container("memref", *operands)
    return (as_tensor(operands[0]),)


def _to_buffer(operands: Types, result: Type | None, _: Named) -> Types:
    result = written(result)
    require_container("memref", result)
    require(as_tensor(result) is operands[0], f"{result} cannot hold {operands[0]}")
    unknown = Strided((None,) * result.rank, None)
    require(result.layout in (None, unknown), f"the layout must be {unknown}, or none")
    return (result,)


def _rebuild_to_buffer(op: Op, wanted: Type) -> tuple[Op, Type]:
    source = op.operands[0].type
    layout = wanted.layout and Strided((None,) * source.rank, None)
    return op, memref(source.shape, source.element, layout)


def _materialize(operands: Types, _: Type | None, __: Named) -> Types:
    require_container("tensor", operands[0])
    require_container("memref", operands[1])
    _require_like_shapes(*operands)
    return ()


def _op(name: str, syntax: str, signature: Signature, arity: int, **traits: Any) -> OpKind:
    return OpKind(name, syntax, signature, arity, structured=True, **traits)


_NEW: dict[str, Any] = {"variadic": True, "allocates": True, "sizes": lambda op: op.operands}
_WRITES: dict[str, Any] = {"results": 0, "writes_memory": True}

ALLOC = _op("memref.alloc", "($*) : {r0}", _alloc, 0, **_NEW)
ALLOCA = _op("memref.alloca", "($*) : {r0}", _alloc, 0, **_NEW)
DEALLOC = _op("memref.dealloc", "$ : {t0}", _dealloc, 1, **_WRITES)
DIM = _op(
    "memref.dim",
    "$, $ : {t0}",
    _dim,
    2,
    reads_size=True,
    roles={1: "parameter"},
    check_constants=tensor.DIM.check_constants,
)
LOAD = _op(
    "memref.load",
    "$[$*] : {t0}",
    _load,
    1,
    variadic=True,
    reads_memory=True,
    indices=slice(1, None),
)
STORE = _op(
    "memref.store", "$, $[$*] : {t1}", _store, 2, variadic=True, indices=slice(2, None), **_WRITES
)
COPY = _op("memref.copy", "$, $ : {t0} to {t1}", _copy, 2, reads_memory=True, **_WRITES)
CAST = _op("memref.cast", "$ : {t0} to {r0}", _cast, 1, views=True)
SUBVIEW = _op(
    "memref.subview",
    tensor.EXTRACT_SLICE.syntax,
    _subview,
    1,
    variadic=True,
    attributes=("offsets", "sizes", "strides"),
    views=True,
    sizes=tensor.EXTRACT_SLICE.sizes,
    rebuild=_rebuild_subview,
)

# The attributes of these three are booleans.
TO_TENSOR = _op(
    "bufferization.to_tensor",
    CUSTOM,
    _to_tensor,
    1,
    attributes=("restrict", "writable"),
    reads_memory=True,
)
TO_BUFFER = _op(
    "bufferization.to_buffer",
    CUSTOM,
    _to_buffer,
    1,
    attributes=("read_only",),
    allocates=True,
    rebuild=_rebuild_to_buffer,
)
MATERIALIZE = _op(
    "bufferization.materialize_in_destination",
    CUSTOM,
    _materialize,
    2,
    attributes=("restrict",),
    **_WRITES,
)
