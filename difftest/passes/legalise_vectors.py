"""Splits vectors into pieces of the lengths that OpenCL C has."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate

from difftest.ir.builder import Builder
from difftest.ir.edit import assemble
from difftest.ir.module import MACHINE_WIDTHS, Kernel, Module, machine_width
from difftest.ir.ops import arith, kernel, vector
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op, Value, walk
from difftest.ir.types import I32, Element, Type, integer
from difftest.passes.convert_types import TypeConverter
from difftest.passes.rewrite import Pass, lowering, with_kernels

LENGTHS = (16, 8, 4, 3, 2, 1)
"""A piece of one lane stands for a scalar."""

Pieces = Sequence[Value]
"""A vector's lanes in order. A scalar is its own only piece."""

Lane = tuple[Value, int]


@cache
def _spans(count: int, longest: int) -> tuple[range, ...]:
    """The lanes that each piece holds: 23 lanes are 16, 4 and 3."""
    lengths = []
    for length in LENGTHS[LENGTHS.index(longest) :]:
        times, count = divmod(count, length)
        lengths += [length] * times
    ends = accumulate(lengths)
    return tuple(range(end - length, end) for length, end in zip(lengths, ends, strict=True))


class _PieceBuilder(Builder):
    def __init__(self, longest: int) -> None:
        super().__init__()
        self.longest = longest

    def spans(self, count: int) -> tuple[range, ...]:
        return _spans(count, self.longest)


def _row(element: Element, count: int) -> Type:
    return Type(element, "vector", (count,))


def _lanes(*vectors: Pieces) -> list[Lane]:
    return [(piece, at) for each in vectors for piece in each for at in range(piece.type.count)]


def _gather(build: _PieceBuilder, lanes: Sequence[Lane]) -> Value:
    """One piece from lanes of others: a shuffle of two sources, then one for each more."""
    made, *others = dict.fromkeys(source for source, _ in lanes)
    mask = [at if source == made else 0 for source, at in lanes]
    if not others:
        return made if mask == [*range(made.type.count)] else build.shuffle(made, made, mask)
    for other in others:
        for position, (source, at) in enumerate(lanes):
            if source == other:
                mask[position] = made.type.count + at
        made, mask = build.shuffle(made, other, mask), [*range(len(lanes))]
    return made


def _shifted(build: _PieceBuilder, kind: OpKind, value: Value, amounts: Sequence[int]) -> Value:
    return build.binary(kind, value, build.constant(amounts, value.type)) if any(amounts) else value


def _assemble_bits(build: _PieceBuilder, lanes: Sequence[Lane], bits: int, span: range) -> Value:
    """Each lane of `span` is the or of the source lanes that overlap it, shifted into place."""
    old = lanes[0][0].type.bits
    firsts = [at * bits // old for at in span]
    lasts = [min(((at + 1) * bits - 1) // old, len(lanes) - 1) for at in span]
    made = None
    for turn in range(1 + max(last - first for first, last in zip(firsts, lasts, strict=True))):
        # A lane with fewer sources takes its last one again, which changes nothing.
        picks = [min(first + turn, last) for first, last in zip(firsts, lasts, strict=True)]
        ahead = [pick * old - at * bits for pick, at in zip(picks, span, strict=True)]
        part = _gather(build, [lanes[pick] for pick in picks])
        part = _shifted(build, arith.SHRUI, part, [max(-by, 0) for by in ahead])
        part = _shifted(build, arith.SHLI, build.resize(part, bits), [max(by, 0) for by in ahead])
        made = part if made is None else build.ori(made, part)
    assert made is not None
    return made


def _recut_piece(build: _PieceBuilder, lanes: Sequence[Lane], bits: int, span: range) -> Value:
    old = lanes[0][0].type.bits
    first, offset = divmod(span.start * bits, old)
    count, rest = divmod(len(span) * bits, old)
    whole = not offset and not rest and first + count <= len(lanes)
    # A 3-vector takes the room of 4 lanes, so it cannot be reinterpreted.
    same_room = count in LENGTHS and count <= build.longest and 3 not in (count, len(span))
    if whole and same_room and old in MACHINE_WIDTHS and bits in MACHINE_WIDTHS:
        source = _gather(build, lanes[first : first + count])
        return build.op(vector.BITCAST, source, to=_row(integer(bits), len(span)))
    return _assemble_bits(build, lanes, bits, span)


def _recut(build: _PieceBuilder, pieces: Pieces, bits: int, count: int) -> Pieces:
    """The same bits as `count` lanes of another width, cut short or filled up with zeros."""
    lanes, old = _lanes(pieces), pieces[0].type.bits
    if old == bits:
        return pieces
    if old not in MACHINE_WIDTHS and bits > 2 * old and bits % (2 * old) == 0:
        # Joining neighbours in pairs takes 3 rounds from i1 to i8, where lane by lane takes 8.
        return _recut(build, _recut(build, pieces, 2 * old, -(-len(lanes) // 2)), bits, count)
    return [_recut_piece(build, lanes, bits, span) for span in build.spans(count)]


def _lane_by_lane(op: Op, operands: Sequence[Pieces], build: _PieceBuilder) -> Pieces:
    """Scalar operands, as of a broadcast or a select, serve every piece."""
    return [
        build.append(
            op.kind,
            tuple(
                pieces[0 if operand.type.is_scalar else number]
                for operand, pieces in zip(op.operands, operands, strict=True)
            ),
            [_row(op.type.element, len(span))],
            op.attrs,
        )[0]
        for number, span in enumerate(build.spans(op.type.count))
    ]


def _constant(op: Op, _: Sequence[Pieces], build: _PieceBuilder) -> Pieces:
    value = op.attr("value")
    return [
        build.constant(
            value if len(value) == 1 else value[span.start : span.stop],
            _row(op.type.element, len(span)),
        )
        for span in build.spans(op.type.count)
    ]


def _plus(build: _PieceBuilder, address: Value, offset: int) -> Value:
    known = build.splat_of(address)
    if known is not None:
        return build.constant(known + offset, address.type)
    return build.addi(address, offset) if offset else address


def _load(op: Op, operands: Sequence[Pieces], build: _PieceBuilder) -> Pieces:
    ((address,),), element = operands, op.type.element
    return [
        build.load(op.attr("buffer"), _plus(build, address, span.start), _row(element, len(span)))
        for span in build.spans(op.type.count)
    ]


def _store(op: Op, operands: Sequence[Pieces], build: _PieceBuilder) -> Pieces:
    pieces, (address,) = operands
    for piece, span in zip(pieces, build.spans(op.operands[0].type.count), strict=True):
        build.store(piece, op.attr("buffer"), _plus(build, address, span.start))
    return ()


def _reinterpret(op: Op, operands: Sequence[Pieces], build: _PieceBuilder) -> Pieces:
    return _recut(build, operands[0], op.type.bits, op.type.count)


def _shuffle(op: Op, operands: Sequence[Pieces], build: _PieceBuilder) -> Pieces:
    lanes, mask, pieces = _lanes(*operands), op.attr("mask"), []
    for span in build.spans(len(mask)):
        picks = mask[span.start : span.stop]
        # Any lane will do for a poison one, so take one that costs no further source.
        spare = max(*picks, 0)
        pieces.append(_gather(build, [lanes[spare if pick < 0 else pick] for pick in picks]))
    return pieces


def _extract_lane(op: Op, operands: Sequence[Pieces], build: _PieceBuilder) -> Pieces:
    pieces, (lane,) = operands
    known, count = build.splat_of(lane), op.operands[0].type.count
    if known is not None:
        return [build.extract_lane(*_lanes(pieces)[min(known, count - 1)])]
    if len(pieces) == 1:
        return [build.extract_lane(pieces[0], lane)]
    made = None
    for piece, span in zip(pieces, build.spans(count), strict=True):
        inside = build.binary(arith.MINUI, _plus(build, lane, -span.start), len(span) - 1)
        here = build.extract_lane(piece, inside)
        made = (
            here if made is None else build.select(build.cmpi("ult", lane, span.start), made, here)
        )
    assert made is not None
    return [made]


def _insert_lane(op: Op, operands: Sequence[Pieces], build: _PieceBuilder) -> Pieces:
    (value,), pieces, (lane,) = operands
    known, made = build.splat_of(lane), []
    for piece, span in zip(pieces, build.spans(op.type.count), strict=True):
        if known is None:
            lanes = build.op(vector.BROADCAST, lane, to=_row(I32, len(span)))
            is_here = build.cmpi("eq", lanes, build.constant(span, lanes.type))
            piece = build.select(is_here, build.op(vector.BROADCAST, value, to=piece.type), piece)
        elif known in span:
            piece = build.insert_lane(value, piece, known - span.start)
        made.append(piece)
    return made


def _reduction(op: Op, operands: Sequence[Pieces], build: _PieceBuilder) -> Pieces:
    """Combines pieces of equal length, and halves the longest when it has no equal."""
    combine, pending = vector.COMBINERS[op.attr("kind")], list(operands[0])
    while len(pending) > 1 or pending[0].type.count > 1:
        pending.sort(key=lambda piece: piece.type.count)
        longest = pending.pop()
        if pending and pending[-1].type is longest.type:
            pending.append(build.binary(combine, pending.pop(), longest))
        else:
            lanes, half = _lanes([longest]), longest.type.count // 2
            pending += [_gather(build, lanes[:half]), _gather(build, lanes[half:])]
    total = build.extract_lane(pending[0], 0)
    return [build.binary(combine, total, operands[1][0]) if len(operands) > 1 else total]


_RULES: dict[OpKind, Callable[[Op, Sequence[Pieces], _PieceBuilder], Pieces]] = {
    arith.CONSTANT: _constant,
    kernel.LOAD: _load,
    kernel.STORE: _store,
    kernel.PACK: _reinterpret,
    kernel.UNPACK: _reinterpret,
    kernel.EXTRACT_LANE: _extract_lane,
    kernel.INSERT_LANE: _insert_lane,
    vector.BITCAST: _reinterpret,
    vector.SHUFFLE: _shuffle,
    vector.REDUCTION: _reduction,
}


class _Splitter(TypeConverter):
    build: _PieceBuilder

    def __init__(self, longest: int) -> None:
        self.build, self.pieces = _PieceBuilder(longest), dict[Value, Pieces]()

    def convert_op(self, op: Op) -> None:
        build, operands = self.build, [self.pieces[operand] for operand in op.operands]
        if all(value.type.is_scalar for value in (*op.operands, *op.results)):
            made: Pieces = build.copy(op._replace(operands=tuple(only for (only,) in operands)))
        else:
            made = _RULES.get(op.kind, _lane_by_lane)(op, operands, build)
        if op.results:
            self.pieces[op.result] = made

    def part_types(self, type_: Type) -> Sequence[Type]:
        if type_.is_scalar:
            return [type_]
        return [_row(type_.element, len(span)) for span in self.build.spans(type_.count)]

    def parts(self, value: Value) -> Pieces:
        return self.pieces[value]

    def bind(self, value: Value, parts: Pieces) -> None:
        self.pieces[value] = parts


def _split(body: Kernel, longest: int = LENGTHS[0]) -> Kernel:
    if all(result.type.is_scalar for op in walk(body.ops) for result in op.results):
        return body
    splitter = _Splitter(longest)
    splitter.convert_ops(body.ops)
    return body._replace(ops=assemble((), splitter.build.ops, ()).ops)


@lowering("legalise-vectors", after=("access-bytes", "expand-arith"))
def legalise_vectors(module: Module) -> Module:
    """Vectors of any length  ->  vectors of 1, 2, 3, 4, 8 or 16 lanes.

    No pack, unpack or reduction is left. A bitcast is left only between machine widths, never
    of 3 lanes; a shuffle has no poison lane; and insert_lane has a constant position.
    """
    return with_kernels(module, map(_split, module.kernels))


def _room(type_: Type) -> int:
    """The bits that a piece takes once its lanes are promoted. A scalar takes no vector."""
    return {1: 0, 3: 4}.get(type_.count, type_.count) * machine_width(type_.bits)


def _split_within(bits: int, body: Kernel) -> Kernel:
    """One length serves a whole kernel, so that a cast's operand and result have equal pieces."""
    tries = (_split(body, longest) for longest in LENGTHS)
    return next(
        split
        for split in tries
        if all(_room(value.type) <= bits for op in walk(split.ops) for value in op.results)
    )


def _legalise_within(bits: int, module: Module) -> Module:
    return with_kernels(module, (_split_within(bits, body) for body in module.kernels))


@cache
def legalise_vectors_within(bits: int) -> Pass:
    """`legalise-vectors` with pieces so short that none takes more than `bits`."""
    return replace(legalise_vectors, run=partial(_legalise_within, bits))
