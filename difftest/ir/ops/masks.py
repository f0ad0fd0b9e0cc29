"""Masks, and the vector ops that load, store, gather and scatter."""

from typing import Any

from difftest.ir.ops import rebuild
from difftest.ir.ops.kind import (
    CUSTOM,
    Named,
    OpKind,
    Signature,
    SignatureError,
    Types,
    require,
    require_container,
    require_indices,
    require_same_element,
    types_of,
    written,
)
from difftest.ir.ops.memref import layout_of
from difftest.ir.ops.scf import regions_of
from difftest.ir.program import Op
from difftest.ir.types import I1, INDEX, Type, vector


def _require_mask(mask: Type, shape: tuple[int, ...]) -> None:
    require(mask is vector(shape, I1), f"the mask must be {vector(shape, I1)}, not {mask}")


def _create_mask(operands: Types, result: Type | None, _: Named) -> Types:
    result = written(result)
    _require_mask(result, result.shape)
    require_indices(operands, result.rank or 1)
    return (result,)


def _constant_mask(_: Types, result: Type | None, named: Named) -> Types:
    result, sizes = written(result), named["mask_dim_sizes"]
    _require_mask(result, result.shape)
    shape = result.shape or (1,)
    require(len(sizes) == len(shape), f"{result} needs {len(shape)} sizes")
    inside = all(0 <= size <= extent for size, extent in zip(sizes, shape, strict=True))
    require(inside, f"the sizes do not fit in {result}")
    require(all(sizes) or not any(sizes), "if one size is 0, all must be")
    return (result,)


def _rebuild_constant_mask(op: Op, wanted: Type) -> tuple[Op, Type]:
    old, shape = op.attr("mask_dim_sizes"), wanted.shape or (1,)
    sizes = map(min, rebuild.last(old, len(shape), min(old[0], 1)), shape)
    return op.with_attrs(mask_dim_sizes=tuple(sizes)), wanted


def _step(_: Types, result: Type | None, __: Named) -> Types:
    result = written(result)
    require(result is vector([result.count], INDEX), f"expected a row of index, not {result}")
    return (result,)


def _mask(operands: Types, _: Type | None, named: Named) -> Types:
    (body,) = regions_of(named, 1)
    require(len(body.ops) == 1 and not body.arguments, "it must hold one op")
    (masked,) = body.ops
    if masked.kind.mask_shape is None:
        raise SignatureError(f"a mask on {masked.kind.name} is outside the language")
    require(operands[0].rank, "a mask needs an axis")
    _require_mask(operands[0], masked.kind.mask_shape(masked))
    require(body.results == masked.results, "it must yield what its op gives")
    return types_of(body.results)


def _require_access(buffer: Type, indices: Types, lanes: Type) -> None:
    require_container("memref", buffer)
    require_container("vector", lanes)
    require_same_element(buffer, lanes)
    require_indices(indices, buffer.rank)
    require(lanes.rank <= buffer.rank, f"{lanes} has more axes than {buffer}")
    contiguous = lanes.count == 1 or layout_of(buffer).strides[-1] == 1
    require(contiguous, f"the last axis of {buffer} must have a stride of 1")


def _load(operands: Types, result: Type | None, _: Named) -> Types:
    _require_access(operands[0], operands[1:], written(result))
    return (written(result),)


def _store(operands: Types, _: Type | None, __: Named) -> Types:
    _require_access(operands[1], operands[2:], operands[0])
    return ()


def _masked_load(operands: Types, _: Type | None, __: Named) -> Types:
    buffer, *indices, mask, lanes = operands
    _require_access(buffer, indices, lanes)
    require(lanes.rank, "a mask needs an axis")
    _require_mask(mask, lanes.shape)
    return (lanes,)


def _masked_store(operands: Types, _: Type | None, named: Named) -> Types:
    _masked_load(operands, None, named)
    return ()


def _gather(operands: Types, _: Type | None, __: Named) -> Types:
    base, *indices, offsets, mask, lanes = operands
    require(base.container in ("tensor", "memref") and base.rank, f"{base} has no rows")
    require_container("vector", offsets, lanes)
    require_same_element(base, lanes)
    require_indices(indices, base.rank)
    require(layout_of(base).strides[-1] == 1, f"the last axis of {base} must have a stride of 1")
    fits = lanes.rank and offsets.shape == lanes.shape and offsets.element.kind != "float"
    require(fits, f"{offsets} does not hold an offset for each lane of {lanes}")
    _require_mask(mask, lanes.shape)
    return (lanes,)


def _scatter(operands: Types, _: Type | None, named: Named) -> Types:
    require_container("memref", operands[0])
    _gather(operands, None, named)
    return ()


def _op(name: str, syntax: str, signature: Signature, arity: int, **traits: Any) -> OpKind:
    return OpKind(f"vector.{name}", syntax, signature, arity, structured=True, **traits)


_READS: dict[str, Any] = {"variadic": True, "reads_memory": True}
_WRITES: dict[str, Any] = {"variadic": True, "writes_memory": True, "results": 0}
_MASKED = "$[$*], $, $ : {t0}, {t-2}, {t-1}"
_INDEXED = "$[$*][$], $, $ : {t0}, {t-3}, {t-2}, {t-1}"

CREATE_MASK = _op("create_mask", "$* : {r0}", _create_mask, 1, variadic=True, by_position=True)
CONSTANT_MASK = _op(
    "constant_mask",
    "{mask_dim_sizes} : {r0}",
    _constant_mask,
    0,
    attributes=("mask_dim_sizes",),
    by_position=True,
    rebuild=_rebuild_constant_mask,
)
STEP = _op("step", ": {r0}", _step, 0, by_position=True)
MASK = _op("mask", CUSTOM, _mask, 1, results=0, regions=True, masks=True)

LOAD = _op("load", "$[$*] : {t0}, {r0}", _load, 1, indices=slice(1, None), **_READS)
STORE = _op("store", "$, $[$*] : {t1}, {t0}", _store, 2, indices=slice(2, None), **_WRITES)
MASKED_LOAD = _op(
    "maskedload", _MASKED + " into {r0}", _masked_load, 3, indices=slice(1, -2), **_READS
)
MASKED_STORE = _op("maskedstore", _MASKED, _masked_store, 3, indices=slice(1, -2), **_WRITES)
GATHER = _op(
    "gather", _INDEXED + " into {r0}", _gather, 4, variadic=True, gathers=True, indices=slice(1, -3)
)
"""It takes a tensor or a memref. The offsets are signed, and run along the last axis."""
SCATTER = _op("scatter", _INDEXED, _scatter, 4, indices=slice(1, -3), **_WRITES)
