"""The vector ops, written with tensors. Each rule is given its operands as tensors."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from math import gcd

from difftest.ir.affine import AffineMap
from difftest.ir.ops import arith, contraction, linalg, tensor, vector
from difftest.ir.ops.kind import OpKind
from difftest.ir.ops.nests import nest_of
from difftest.ir.ops.positions import static_sources
from difftest.ir.program import Op, Value, attrs
from difftest.ir.types import I32, INDEX, Type, integer, scalar
from difftest_backends.iree.abi import DENSE_BITS, as_tensor
from difftest_backends.iree.writer import Writer

Rule = Callable[[Writer, Op, Sequence[Value]], Sequence[Value]]


def _bitcast(write: Writer, op: Op, operands: Sequence[Value]) -> Sequence[Value]:
    """Where IREE's storage has spare bits, elements are cut up and joined with shifts."""
    (source,), result = operands, as_tensor(op.type)
    if source.type.bits == result.bits:
        return [write.reinterpret(source, result.element)]
    if {source.type.bits, result.bits} <= DENSE_BITS:
        return [write.bitcast(source, result)]
    source = write.reinterpret(source, integer(source.type.bits))
    piece = gcd(source.type.bits, result.bits)
    joined = _join(write, _split(write, source, piece), result.with_bits(result.bits))
    return [write.reinterpret(joined, result.element)]


def _piece_offset(write: Writer, loop: int, piece: int, type_: Type) -> Value:
    position = write.op(arith.INDEX_CASTUI, write.loop_index(loop), to=type_)
    return write.op(arith.MULI, position, write.constant(piece, type_))


def _split(write: Writer, source: Value, piece: int) -> Value:
    """Each element as a row of pieces, the lowest first."""
    rank, pieces = source.type.rank, source.type.bits // piece
    if pieces == 1:
        return source

    def cut(element: Value, _: Value) -> Value:
        offset = _piece_offset(write, rank, piece, element.type)
        return write.resize(write.op(arith.SHRUI, element, offset), piece)

    into = write.empty(source.type.with_bits(piece).with_shape((*source.type.shape, pieces)))
    return write.generic([(source, range(rank))], into, cut)


def _join(write: Writer, source: Value, result: Type) -> Value:
    piece = source.type.bits
    if piece == result.bits:
        return write.reshape(source, result.shape)

    def place(element: Value, joined: Value) -> Value:
        offset = _piece_offset(write, result.rank, piece, joined.type)
        placed = write.op(arith.SHLI, write.resize(element, result.bits), offset)
        return write.op(arith.ORI, joined, placed)

    rows = write.reshape(source, (*result.shape, result.bits // piece))
    zeros = write.constant(0, result)
    return write.generic([(rows, range(rows.type.rank))], zeros, place, reduces=True)


def _broadcast(write: Writer, op: Op, operands: Sequence[Value]) -> Sequence[Value]:
    (source,), result = operands, as_tensor(op.type)
    if source.type is result:
        return [source]
    trailing = enumerate(source.type.shape, result.rank - source.type.rank)
    axes = [loop if size == result.shape[loop] else None for loop, size in trailing]
    return [write.generic([(source, axes)], write.empty(result))]


def _pick_rows(write: Writer, source: Value, rows: Sequence[int]) -> Value:
    def element(row: Value, _: Value) -> Value:
        index = write.op(arith.INDEX_CAST, row, to=scalar(INDEX))
        rest = map(write.loop_index, range(1, source.type.rank))
        return write.op(tensor.EXTRACT, source, index, *rest)

    picks = write.constant(rows, Type(I32, "tensor", (len(rows),)))
    into = write.empty(source.type.with_shape((len(rows), *source.type.shape[1:])))
    return write.generic([(picks, [0])], into, element)


def _shuffle(write: Writer, op: Op, operands: Sequence[Value]) -> Sequence[Value]:
    """A gather from both operands joined. Row 0 stands in for poison."""
    first, second = (write.reshape(value, value.type.shape or (1,)) for value in operands)
    rows = first.type.shape[0] + second.type.shape[0]
    joined = first.type.with_shape((rows, *first.type.shape[1:]))
    both = write.op(tensor.CONCAT, first, second, to=joined, dim=0)
    return [_pick_rows(write, both, [max(row, 0) for row in op.attr("mask")])]


def gather(write: Writer, op: Op, operands: Sequence[Value]) -> Sequence[Value]:
    """Any moving op with fixed positions, from its position map. For those that have no rule."""
    rows = [write.reshape(value, (value.type.count,)) for value in operands]
    starts = [0, *accumulate(row.type.count for row in rows)]
    joined = write.op(tensor.CONCAT, *rows, to=rows[0].type.with_shape(starts[-1:]), dim=0)
    made = []
    for number, result in enumerate(op.results):
        picks = [starts[operand] + at for operand, at in static_sources(op, number)]
        made.append(write.reshape(_pick_rows(write, joined, picks), result.type.shape))
    return made


def _extract_strided_slice(write: Writer, op: Op, operands: Sequence[Value]) -> Sequence[Value]:
    return [write.slice(operands, op.attr("offsets"), op.type.shape, as_tensor(op.type))]


def _insert_strided_slice(write: Writer, op: Op, operands: Sequence[Value]) -> Sequence[Value]:
    part, whole = (value.type for value in operands)
    sizes = (1,) * (whole.rank - part.rank) + part.shape
    return [write.slice(operands, op.attr("offsets"), sizes, whole)]


def _transpose(write: Writer, op: Op, operands: Sequence[Value]) -> Sequence[Value]:
    axes = [op.attr("permutation").index(axis) for axis in range(op.type.rank)]
    return [write.generic([(operands[0], axes)], write.empty(as_tensor(op.type)))]


def _interleave(write: Writer, op: Op, operands: Sequence[Value]) -> Sequence[Value]:
    """Both operands side by side on a new last axis, which is then merged into the one before."""
    shape = operands[0].type.shape
    columns = [write.reshape(value, (*shape, 1)) for value in operands]
    pairs = operands[0].type.with_shape((*shape, 2))
    joined = write.op(tensor.CONCAT, *columns, to=pairs, dim=len(shape))
    return [write.reshape(joined, op.type.shape)]


def _deinterleave(write: Writer, op: Op, operands: Sequence[Value]) -> Sequence[Value]:
    half = as_tensor(op.type)
    starts = ([0] * (half.rank - 1) + [lane] for lane in (0, 1))
    return [write.slice(operands, start, half.shape, half, last_stride=2) for start in starts]


def _identity(kind: str, bits: int) -> int:
    ones, sign = (1 << bits) - 1, 1 << bits - 1
    return {"mul": 1, "and": ones, "minui": ones, "minsi": sign - 1, "maxsi": sign}.get(kind, 0)


def _reduction(write: Writer, op: Op, operands: Sequence[Value]) -> Sequence[Value]:
    source, *start = operands
    kind = op.attr("kind")
    combiner = vector.COMBINERS[kind]
    if not source.type.rank:
        return [write.op(combiner, source, *start) if start else source]
    into = start[0] if start else write.constant(_identity(kind, op.type.bits), as_tensor(op.type))

    def combine(element: Value, so_far: Value) -> Value:
        return write.op(combiner, element, so_far)

    return [write.generic([(source, [0])], into, combine, reduces=True)]


def _products(write: Writer, op: Op, operands: Sequence[Value]) -> Sequence[Value]:
    """`vector.contract` and `vector.outerproduct`, as the nest of loops that they declare."""
    nest, result = nest_of(op), as_tensor(op.type)
    maps, combiner = nest.maps, vector.COMBINERS[op.attr("kind")]
    if not nest.outputs:
        operands, maps = [*operands, write.empty(result)], (*maps, AffineMap.identity(result.rank))

    def body(left: Value, right: Value, total: Value) -> list[Value]:
        factors = (write.resize(factor, result.bits, signed=True) for factor in (left, right))
        product = write.op(arith.MULI, *factors)
        return [write.op(combiner, total, product) if nest.outputs else product]

    region = write.region((scalar(value.type.element) for value in operands), body)
    named = attrs(indexing_maps=maps, iterator_types=nest.iterators, regions=(region,))
    return write.copy(Op(linalg.GENERIC, (), (), named), operands, [result])


RULES: dict[OpKind, Rule] = {
    vector.BITCAST: _bitcast,
    vector.BROADCAST: _broadcast,
    vector.SHUFFLE: _shuffle,
    vector.EXTRACT_STRIDED_SLICE: _extract_strided_slice,
    vector.INSERT_STRIDED_SLICE: _insert_strided_slice,
    vector.TRANSPOSE: _transpose,
    vector.INTERLEAVE: _interleave,
    vector.DEINTERLEAVE: _deinterleave,
    vector.REDUCTION: _reduction,
    contraction.CONTRACT: _products,
    contraction.OUTERPRODUCT: _products,
}
