"""Moves for the vector ops."""

from math import prod

from difftest.generate import operands, palette, ratios
from difftest.generate.dice import Dice
from difftest.generate.draft import Draft
from difftest.generate.moves import Moves, is_number, is_tensor, is_vector
from difftest.generate.palette import Rejected
from difftest.ir.ops import tensor, vector
from difftest.ir.program import Value
from difftest.ir.types import DYNAMIC, Element, Type, scalar

MOVES = Moves()


def has_lanes(type_: Type) -> bool:
    return is_vector(type_) and type_.rank > 0


def _can_bitcast(type_: Type) -> bool:
    return is_vector(type_) and type_.element.kind != "index"


def factors(dice: Dice, count: int, rank: int) -> list[int]:
    """A shape of `count` elements."""
    sizes = []
    for _ in range(rank - 1):
        sizes.append(dice.pick([size for size in range(1, count + 1) if count % size == 0]))
        count //= sizes[-1]
    return dice.shuffled([*sizes, count])


def span(dice: Dice, extent: int) -> tuple[int, int]:
    """The offset and size of a part of `extent`: often a half, or at one end."""
    size = dice.pick((dice.between(1, extent), max(extent // 2, 1), max(extent - 1, 1)))
    return dice.pick((dice.between(0, extent - size), extent - size)), size


def bitcast_to(draft: Draft, x: Value, element: Element) -> Value:
    *leading, last = x.type.shape or (1,)
    lanes, spare = divmod(last * x.type.bits, element.bits)
    if spare or (not x.type.shape and lanes != 1):
        raise Rejected
    shape = (*leading, lanes) if x.type.shape else ()
    return draft.op(vector.BITCAST, x, to=Type(element, "vector", shape))


@MOVES.op(vector.BITCAST, _can_bitcast)
def bitcast(draft: Draft, x: Value) -> Value:
    type_ = x.type
    row, total = prod(type_.shape[-1:]) * type_.bits, type_.count * type_.bits
    may_stay = not type_.shape or draft.dice.chance(ratios.SAME_TYPE_CAST)

    def fits(element: Element) -> bool:
        whole = row % element.bits == 0 if type_.shape else row == element.bits
        small = total <= ratios.MOST_COUNT * element.bits
        return (
            whole and small and element.kind != "index" and (may_stay or element != type_.element)
        )

    return bitcast_to(draft, x, draft.palette.element(draft.dice, fits))


@MOVES.op(vector.BROADCAST, lambda type_: not is_tensor(type_))
def _broadcast(draft: Draft, x: Value) -> Value:
    dice, old = draft.dice, x.type.shape
    added = dice.pick((1, 1, 0, 2) if old else (1, 1, 1, 1, 2, 0, 3))
    leading = palette.shape(dice, added, max(ratios.USUAL_COUNT // x.type.count, 2))
    stretched = [dice.weighted(ratios.SIZES) if size == 1 else size for size in old]
    return draft.op(vector.BROADCAST, x, to=Type(x.type.element, "vector", (*leading, *stretched)))


@MOVES.op(vector.SHAPE_CAST, is_vector)
def _shape_cast(draft: Draft, x: Value) -> Value:
    dice = draft.dice
    rank = dice.pick((2, 1, 1, 3, 4) if x.type.rank > 1 else (2, 2, 2, 3, 4))
    shape = () if x.type.count == 1 and dice.chance(0.3) else factors(dice, x.type.count, rank)
    return draft.op(vector.SHAPE_CAST, x, to=x.type.with_shape(shape))


def _position(draft: Draft, extents: tuple[int, ...]) -> tuple[tuple[int, ...], list[Value]]:
    position, indices = [], []
    for extent in extents:
        if draft.dice.chance(ratios.RUN_TIME_POSITION):
            position.append(DYNAMIC)
            indices.append(operands.position(draft, extent))
        else:
            position.append(operands.amount(draft.dice, extent))
    return tuple(position), indices


def _part(dice: Dice, whole: Type) -> Type:
    rest = whole.shape[dice.between(1, whole.rank) :] if whole.rank else ()
    return whole.with_shape(rest) if rest else scalar(whole.element)


@MOVES.op(vector.EXTRACT, is_vector)
def _extract(draft: Draft, x: Value) -> Value:
    part = _part(draft.dice, x.type)
    position, indices = _position(draft, x.type.shape[: x.type.rank - part.rank])
    return draft.op(vector.EXTRACT, x, *indices, to=part, position=position)


@MOVES.op(vector.INSERT, lambda type_: not is_tensor(type_))
def _insert(draft: Draft, x: Value) -> Value:
    dice, type_ = draft.dice, x.type
    if type_.is_scalar or (type_.rank and dice.chance(0.2)):
        rows = palette.lanes(dice) if type_.is_scalar else dice.between(1, 3)
        part = x
        whole = operands.of_type(draft, Type(type_.element, "vector", (rows, *type_.shape)))
    else:
        part, whole = operands.of_type(draft, _part(dice, type_)), x
    position, indices = _position(draft, whole.type.shape[: whole.type.rank - part.type.rank])
    return draft.op(vector.INSERT, part, whole, *indices, position=position)


@MOVES.op(vector.TRANSFER_READ, lambda type_: is_tensor(type_) and type_.is_static)
def to_vector(draft: Draft, x: Value) -> Value:
    element, shape = x.type.element, x.type.shape
    with draft.indispensable():
        padding = draft.constant(0, scalar(element))
    origin = [draft.index(0) for _ in shape]
    return draft.op(vector.TRANSFER_READ, x, *origin, padding, to=Type(element, "vector", shape))


@MOVES.op(vector.TRANSFER_WRITE, is_vector)
def to_tensor(draft: Draft, x: Value) -> Value:
    type_ = Type(x.type.element, "tensor", x.type.shape)
    if draft.has(tensor.EMPTY) and not draft.dice.chance(0.25):
        into = draft.op(tensor.EMPTY, to=type_)
    else:
        into = operands.of_type(draft, type_)
    return draft.op(vector.TRANSFER_WRITE, x, into, *(draft.index(0) for _ in type_.shape))


def _mask(dice: Dice, first: int, total: int, length: int) -> list[int]:
    """The patterns that targets have instructions for, and sometimes one lane off."""
    start, block, lanes = dice.below(total), dice.pick((2, 4, 8)), range(length)
    match dice.weighted(ratios.MASKS):
        case "window":
            mask = [start + lane for lane in lanes]
        case "reverse":
            mask = [first - 1 - lane for lane in lanes]
        case "reverse blocks":
            mask = [lane ^ block - 1 for lane in lanes]
        case "rotate":
            mask = [(start + lane) % first for lane in lanes]
        case "blend":
            mask = [lane + first * dice.below(2) for lane in lanes]
        case "zip":
            mask = [start % 2 * (first // 2) + lane // 2 + lane % 2 * first for lane in lanes]
        case "stride":
            stride = dice.between(2, 4)
            mask = [start % stride + lane * stride for lane in lanes]
        case "repeat":
            mask = [start + lane // block for lane in lanes]
        case "splat":
            mask = [start] * length
        case _:
            mask = [dice.below(total) for _ in lanes]
    if dice.chance(0.2):
        mask[dice.below(length)] = dice.below(total)
    return [lane % total for lane in mask]


@MOVES.op(vector.SHUFFLE, is_vector)
def shuffle(draft: Draft, x: Value) -> Value:
    dice, (rows, *rest) = draft.dice, x.type.shape or (1,)
    if x.type.rank and dice.chance(0.15):
        other = operands.of_type(draft, x.type.with_shape((dice.between(1, rows + 2), *rest)))
    else:
        other = x if dice.chance(0.3) else operands.beside(draft, x)
    total = rows + (other.type.shape or (1,))[0]
    any_length = dice.weighted(ratios.SIZES) if rest else palette.lanes(dice)
    length = dice.pick((rows, rows, rows, total, max(rows // 2, 1), any_length))
    return draft.shuffle(x, other, _mask(dice, rows, total, length))


@MOVES.op(vector.EXTRACT_STRIDED_SLICE, has_lanes)
def _extract_strided_slice(draft: Draft, x: Value) -> Value:
    extents = x.type.shape[: draft.dice.between(1, x.type.rank)]
    offsets, sizes = zip(*(span(draft.dice, extent) for extent in extents), strict=True)
    strides = (1,) * len(sizes)
    return draft.op(vector.EXTRACT_STRIDED_SLICE, x, offsets=offsets, sizes=sizes, strides=strides)


@MOVES.op(vector.INSERT_STRIDED_SLICE, has_lanes)
def _insert_strided_slice(draft: Draft, x: Value) -> Value:
    dice, type_ = draft.dice, x.type
    if dice.chance(0.4):
        larger = [size + dice.pick((0, 1, 3, size)) for size in type_.shape]
        part, whole = x, operands.of_type(draft, type_.with_shape(larger))
    else:
        smaller = [span(dice, extent)[1] for extent in type_.shape[dice.below(type_.rank) :]]
        part, whole = operands.of_type(draft, type_.with_shape(smaller)), x
    sizes = (1,) * (whole.type.rank - part.type.rank) + part.type.shape
    room = zip(sizes, whole.type.shape, strict=True)
    offsets = tuple(dice.between(0, extent - size) for size, extent in room)
    strides = (1,) * part.type.rank
    return draft.op(vector.INSERT_STRIDED_SLICE, part, whole, offsets=offsets, strides=strides)


@MOVES.op(vector.TRANSPOSE, is_vector)
def _transpose(draft: Draft, x: Value) -> Value:
    axes = tuple(range(x.type.rank))
    if len(axes) < 2 and not draft.dice.chance(ratios.IDLE_OP):
        raise Rejected
    permutation = tuple(draft.dice.shuffled(axes))
    return draft.op(
        vector.TRANSPOSE, x, permutation=axes[::-1] if permutation == axes else permutation
    )


@MOVES.op(vector.INTERLEAVE, is_vector)
def _interleave(draft: Draft, x: Value) -> Value:
    return draft.op(vector.INTERLEAVE, *draft.dice.shuffled((x, operands.beside(draft, x))))


@MOVES.op(vector.DEINTERLEAVE, lambda type_: has_lanes(type_) and type_.shape[-1] % 2 == 0)
def _deinterleave(draft: Draft, x: Value) -> list[Value]:
    even, odd = draft.multiple(vector.DEINTERLEAVE, x)
    return draft.dice.pick(([even], [odd], [even, odd], [even, odd]))


@MOVES.op(vector.REDUCTION, lambda type_: is_vector(type_) and type_.rank < 2 and is_number(type_))
def reduction(draft: Draft, x: Value) -> Value:
    kind = draft.dice.pick(("add", *vector.COMBINERS))
    start = [operands.of_type(draft, scalar(x.type.element))] if draft.dice.chance(0.25) else []
    return draft.op(vector.REDUCTION, x, *start, kind=kind)
