"""The vector ops."""

from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import Any

from difftest.ir.expr import Size, combine, product
from difftest.ir.ops import arith, positions, rebuild
from difftest.ir.ops.kind import (
    Named,
    OpKind,
    Signature,
    Types,
    require,
    require_container,
    require_indices,
    require_inside,
    require_same_element,
    same_type,
    written,
)
from difftest.ir.ops.positions import Context, Piece, Shape
from difftest.ir.program import Op, Value
from difftest.ir.types import DYNAMIC, Type, scalar, vector

COMBINERS = {
    "add": arith.ADDI,
    "mul": arith.MULI,
    "and": arith.ANDI,
    "or": arith.ORI,
    "xor": arith.XORI,
    "minui": arith.MINUI,
    "maxui": arith.MAXUI,
    "minsi": arith.MINSI,
    "maxsi": arith.MAXSI,
}
"""The kinds of `vector.reduction`, and the op that each repeats."""


def identity(kind: str, bits: int) -> int:
    """The number that a reduction of that kind may join without a change. It is for the passes."""
    least = 1 << bits - 1
    return {"mul": 1, "and": -1, "minui": -1, "minsi": least - 1, "maxsi": least}.get(kind, 0)


def _bitcast(operands: Types, result: Type | None, _: Named) -> Types:
    source, result = operands[0], written(result)
    require_container("vector", source, result)
    require(source.rank == result.rank, f"the ranks of {source} and {result} differ")
    require(source.shape[:-1] == result.shape[:-1], "a leading dimension differs")
    before, after = source.count * source.bits, result.count * result.bits
    require(before == after, f"{source} holds {before} bits, but {result} holds {after}")
    return (result,)


def _rebuild_bitcast(op: Op, wanted: Type) -> tuple[Op, Type]:
    source = op.operands[0].type
    if not source.shape:
        return op, wanted
    *leading, last = source.shape
    return op, wanted.with_shape((*leading, last * source.bits // wanted.bits))


def _broadcast(operands: Types, result: Type | None, _: Named) -> Types:
    source, result = operands[0], written(result)
    require_container("vector", result)
    require_same_element(source, result)
    trailing = zip(reversed(source.shape), reversed(result.shape), strict=False)
    stretches = source.rank <= result.rank and all(old in (1, new) for old, new in trailing)
    require(source.container != "tensor" and stretches, f"{source} does not stretch to {result}")
    return (result,)


def _require_part(part: Type, whole: Type, position: tuple[int, ...], indices: Types) -> None:
    require_container("vector", whole)
    require_indices(indices, position.count(DYNAMIC))
    require(len(position) <= whole.rank, f"{whole} has fewer than {len(position)} dimensions")
    for index, extent in zip(position, whole.shape, strict=False):
        require_inside(index, 1, 1, extent)
    rest = whole.shape[len(position) :]
    expected = whole.with_shape(rest) if rest else scalar(whole.element)
    require(part is expected, f"that part of {whole} is {expected}, not {part}")


def _extract(operands: Types, result: Type | None, named: Named) -> Types:
    _require_part(written(result), operands[0], named["position"], operands[1:])
    return (written(result),)


def _insert(operands: Types, _: Type | None, named: Named) -> Types:
    _require_part(operands[0], operands[1], named["position"], operands[2:])
    return (operands[1],)


def _rebuild_insert(op: Op, wanted: Type) -> tuple[Op, Type]:
    whole, part = rebuild.whole_and_part(op, wanted)
    room = [size - 1 for size in whole.shape[: whole.rank - part.rank]]
    return op.with_attrs(position=rebuild.clamped(op.attr("position"), room)), wanted


def _rebuild_extract(op: Op, wanted: Type) -> tuple[Op, Type]:
    source = op.operands[0].type
    rest = source.shape[max(source.rank - wanted.rank, 0) :]
    return _rebuild_insert(op, source.with_shape(rest) if rest else scalar(source.element))


def _shape_cast(operands: Types, result: Type | None, _: Named) -> Types:
    source, result = operands[0], written(result)
    require_container("vector", source, result)
    require_same_element(source, result)
    require(source.count == result.count, f"{source} and {result} differ in their element count")
    return (result,)


def _require_whole(in_tensor: Type, in_vector: Type, indices: Types) -> None:
    require_container("tensor", in_tensor)
    require_container("vector", in_vector)
    require_same_element(in_tensor, in_vector)
    require(in_tensor.shape == in_vector.shape, "only transfers of a whole value are supported")
    require_indices(indices, in_tensor.rank)


def _transfer_read(operands: Types, result: Type | None, _: Named) -> Types:
    result = written(result)
    _require_whole(operands[0], result, operands[1:-1])
    require(operands[-1] is scalar(result.element), f"the padding must be {result.element}")
    return (result,)


def _transfer_write(operands: Types, _: Type | None, __: Named) -> Types:
    _require_whole(operands[1], operands[0], operands[2:])
    return (operands[1],)


def _check_at_origin(op: Op, constants: Mapping[Value, tuple[int, ...]]) -> None:
    assert op.kind.indices
    at_origin = all(constants.get(index) == (0,) for index in op.operands[op.kind.indices])
    require(at_origin, "only transfers of a whole value, at constant index 0, are supported")


def _rebuild_read(op: Op, wanted: Type) -> tuple[Op, Type]:
    return op, wanted.with_shape(op.operands[0].type.shape)


def _shuffle(operands: Types, _: Type | None, named: Named) -> Types:
    """The mask picks along the first dimension; -1 picks poison."""
    first, second = operands
    require_container("vector", first, second)
    require_same_element(first, second)
    alike = first.rank == second.rank and first.shape[1:] == second.shape[1:]
    require(alike, "the operands may differ only in their first dimension")
    rows, mask = sum((type_.shape or (1,))[0] for type_ in operands), named["mask"]
    require(mask and all(-1 <= row < rows for row in mask), f"the mask must stay below {rows}")
    return (first.with_shape((len(mask), *first.shape[1:])),)


def _shuffle_sources(op: Op, _: int, index: Size, context: Context) -> list[Piece]:
    row, first = product(op.type.shape[1:]), op.operands[0].type.count
    # Any row will do for the poison that -1 stands for.
    mask = [max(entry, 0) for entry in op.attr("mask")]
    source = context.look_up(mask, index // row) * row + index % row
    second = source - first
    return [
        Piece(combine("<", source, first), 0, source),
        Piece(combine("<", second, op.operands[1].type.count), 1, second),
    ]


def _rebuild_shuffle(op: Op, wanted: Type) -> tuple[Op, Type]:
    rows = sum((operand.type.shape or (1,))[0] for operand in op.operands)
    kept = op.attr("mask")[: (wanted.shape or (1,))[0]]
    return op.with_attrs(mask=tuple(row % rows for row in kept)), wanted


def _extract_strided_slice(operands: Types, _: Type | None, named: Named) -> Types:
    source, offsets, sizes = operands[0], named["offsets"], named["sizes"]
    require_container("vector", source)
    require(0 < len(offsets) == len(sizes) <= source.rank, "the offsets and sizes do not fit")
    require(named["strides"] == (1,) * len(sizes), "each dimension needs a stride of 1")
    require(DYNAMIC not in offsets + sizes, "an offset or a size is negative")
    for offset, size, extent in zip(offsets, sizes, source.shape, strict=False):
        require_inside(offset, size, 1, extent)
    return (source.with_shape(sizes + source.shape[len(sizes) :]),)


def _insert_strided_slice(operands: Types, _: Type | None, named: Named) -> Types:
    (part, whole), offsets = operands, named["offsets"]
    require_container("vector", part, whole)
    require_same_element(part, whole)
    require(0 < part.rank <= whole.rank == len(offsets), "the ranks and offsets do not fit")
    require(named["strides"] == (1,) * part.rank, "each dimension needs a stride of 1")
    require(DYNAMIC not in offsets, "an offset is negative")
    sizes = (1,) * (whole.rank - part.rank) + part.shape
    for offset, size, extent in zip(offsets, sizes, whole.shape, strict=True):
        require_inside(offset, size, 1, extent)
    return (whole,)


def _rebuild_slice(op: Op, wanted: Type) -> tuple[Op, Type]:
    whole, part = rebuild.whole_and_part(op, wanted)
    require(part.rank <= whole.rank, "the part has more axes than the whole")
    sizes, room = rebuild.slice_sizes(whole, part)
    offsets, axes = rebuild.slice_offsets(op, room), whole.rank
    if op.kind.inserts:
        return op.with_attrs(offsets=offsets, strides=(1,) * part.rank), wanted
    if len(op.attr("offsets")) < op.type.rank:
        # It may leave out the last axes if it takes them whole, and that can be what matters.
        axes = max((axis for axis, spare in enumerate(room) if spare), default=0) + 1
    strides = (1,) * len(sizes[:axes])
    return op.with_attrs(offsets=offsets[:axes], sizes=sizes[:axes], strides=strides), wanted


def _transpose(operands: Types, _: Type | None, named: Named) -> Types:
    source, permutation = operands[0], named["permutation"]
    require_container("vector", source)
    require(sorted(permutation) == list(range(source.rank)), "that is no permutation of the axes")
    return (source.with_shape(source.shape[axis] for axis in permutation),)


@positions.by_coordinates
def _transpose_sources(op: Op, at: list[Size], shape: Shape) -> list[Size]:
    return [at[op.attr("permutation").index(axis)] for axis in range(len(shape))]


def _permutations(source: Type) -> Iterator[Named]:
    if source.container == "vector":
        yield from ({"permutation": axes} for axes in permutations(range(source.rank)))


def _interleave(operands: Types, _: Type | None, __: Named) -> Types:
    source = same_type(operands)
    require_container("vector", source)
    *leading, last = source.shape or (1,)
    return (vector((*leading, 2 * last), source.element),)


def _interleave_sources(_: Op, __: int, index: Size, ___: Context) -> list[Piece]:
    return [Piece(combine("<", index % 2, 1), 0, index // 2), Piece(1, 1, index // 2)]


def _deinterleave(operands: Types, _: Type | None, __: Named) -> Types:
    source = operands[0]
    require_container("vector", source)
    *leading, last = source.shape or (1,)
    require(last % 2 == 0, f"the last dimension of {source} must be even")
    return [vector((*leading, last // 2), source.element)] * 2


def _deinterleave_sources(_: Op, result: int, index: Size, __: Context) -> list[Piece]:
    return [Piece(1, 0, index * 2 + result)]


def _reduction(operands: Types, _: Type | None, named: Named) -> Types:
    """A second operand is the value to start from."""
    source, result = operands[0], scalar(operands[0].element)
    require_container("vector", source)
    require(source.rank <= 1 and source.element.kind != "float", "it needs a row of integers")
    require(named["kind"] in COMBINERS, f"there is no integer reduction {named['kind']}")
    require(list(operands[1:]) in ([], [result]), f"the accumulator must be one {result}")
    return (result,)


def _op(
    name: str, syntax: str, signature: Signature, arity: int, *attributes: str, **traits: Any
) -> OpKind:
    return OpKind(f"vector.{name}", syntax, signature, arity, attributes=attributes, **traits)


_CAST = "$ : {t0} to {r0}"
_EXTRACTS: dict[str, Any] = {"moves": positions.extract, "extracts": True}
_INSERTS: dict[str, Any] = {"moves": positions.insert, "inserts": True}
_TRANSFERS: dict[str, Any] = {
    "variadic": True,
    "reshapes": True,
    "check_constants": _check_at_origin,
}

BITCAST = _op(
    "bitcast", _CAST, _bitcast, 1, regroups_bits=True, rebuild=_rebuild_bitcast, in_kernels=True
)
BROADCAST = _op(
    "broadcast", _CAST, _broadcast, 1, moves=positions.broadcast, repeats=True, in_kernels=True
)
SHAPE_CAST = _op("shape_cast", _CAST, _shape_cast, 1, reshapes=True)
EXTRACT = _op(
    "extract",
    "${@position} : {r0} from {t0}",
    _extract,
    1,
    "position",
    variadic=True,
    rebuild=_rebuild_extract,
    **_EXTRACTS,
)
INSERT = _op(
    "insert",
    "$, ${@position} : {t0} into {t1}",
    _insert,
    2,
    "position",
    variadic=True,
    rebuild=_rebuild_insert,
    **_INSERTS,
)
TRANSFER_READ = _op(
    "transfer_read",
    "$[$*], ${in_bounds} : {t0}, {r0}",
    _transfer_read,
    2,
    indices=slice(1, -1),
    rebuild=_rebuild_read,
    **_TRANSFERS,
)
TRANSFER_WRITE = _op(
    "transfer_write",
    "$, $[$*]{in_bounds} : {t0}, {t1}",
    _transfer_write,
    2,
    indices=slice(2, None),
    **_TRANSFERS,
)
SHUFFLE = _op(
    "shuffle",
    "$, $ {mask} : {t0}, {t1}",
    _shuffle,
    2,
    "mask",
    moves=_shuffle_sources,
    rebuild=_rebuild_shuffle,
    in_kernels=True,
)
EXTRACT_STRIDED_SLICE = _op(
    "extract_strided_slice",
    "${attributes} : {t0} to {r0}",
    _extract_strided_slice,
    1,
    *("offsets", "sizes", "strides"),
    rebuild=_rebuild_slice,
    **_EXTRACTS,
)
INSERT_STRIDED_SLICE = _op(
    "insert_strided_slice",
    "$, ${attributes} : {t0} into {t1}",
    _insert_strided_slice,
    2,
    *("offsets", "strides"),
    rebuild=_rebuild_slice,
    **_INSERTS,
)
TRANSPOSE = _op(
    "transpose",
    "$, {permutation} : {t0} to {r0}",
    _transpose,
    1,
    "permutation",
    moves=_transpose_sources,
    choices=_permutations,
    rebuild=rebuild.permutation,
)
INTERLEAVE = _op("interleave", "$, $ : {t0} -> {r0}", _interleave, 2, moves=_interleave_sources)
DEINTERLEAVE = _op(
    "deinterleave", "$ : {t0} -> {r0}", _deinterleave, 1, results=2, moves=_deinterleave_sources
)
REDUCTION = _op(
    "reduction",
    "<{kind}>, $* : {t0} into {r0}",
    _reduction,
    1,
    "kind",
    reduces=lambda op: COMBINERS[op.attr("kind")],
    mask_shape=lambda op: op.operands[0].type.shape,
    variadic=True,
    in_kernels=True,
)
