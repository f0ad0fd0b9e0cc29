"""Idioms that regroup lanes: masks as bits, packed fields and horizontal sums."""

from difftest.generate import operands, vectors
from difftest.generate.draft import Draft
from difftest.generate.idioms.phrases import (
    BINARY,
    TOTAL,
    any_op,
    can_widen,
    compared,
    has_bits,
    mostly,
    narrower,
    widened_pair,
    wider,
)
from difftest.generate.moves import Moves, is_integer, is_tensor, is_vector
from difftest.ir.ops import arith, tensor, vector
from difftest.ir.program import Value
from difftest.ir.types import F16, F32, I1, Type, integer, scalar

MOVES = Moves()


def _is_row(type_: Type) -> bool:
    return is_vector(type_) and type_.rank == 1 and is_integer(type_)


def _integer_lanes(type_: Type) -> bool:
    return vectors.has_lanes(type_) and is_integer(type_)


def _has_pairs(type_: Type) -> bool:
    return _integer_lanes(type_) and type_.shape[-1] % 2 == 0


def _mask(draft: Draft, x: Value) -> Value:
    if x.type.bits == 1:
        return x
    return draft.resize(x, 1) if draft.dice.chance(0.25) else compared(draft, x)


def _extend(draft: Draft, x: Value) -> Value:
    return draft.resize(x, wider(draft, x.type.bits), signed=draft.dice.chance(0.5))


def _use_mask(draft: Draft, mask: Value) -> Value:
    if draft.dice.chance(0.6):
        return _extend(draft, mask)
    first = operands.of_type(draft, mask.type.with_element(draft.palette.element(draft.dice)))
    return draft.select(mask, first, operands.beside(draft, first))


def _lane(draft: Draft, x: Value, at: int) -> Value:
    return draft.op(vector.EXTRACT, x, to=scalar(x.type.element), position=(at,))


@MOVES.idiom(_integer_lanes, "bitcast")
def mask_to_bits(draft: Draft, x: Value) -> Value:
    """A mask as an integer, which may be tested, or worked on and made a mask again."""
    dice, mask = draft.dice, _mask(draft, x)
    lanes = x.type.shape[-1]
    whole = lanes <= 64 and dice.chance(0.6)
    bits = (
        vectors.bitcast_to(draft, mask, integer(lanes)) if whole else vectors.bitcast(draft, mask)
    )
    if bits.type.shape == (1,) and dice.chance(0.4):
        bits = _lane(draft, bits, 0)
    if not is_integer(bits.type) or dice.chance(0.3):
        return bits
    if dice.chance(0.25):
        return draft.cmpi(dice.pick(("eq", "ne")), bits, dice.pick((0, -1)))
    if bits.type.is_scalar:
        return draft.op(dice.pick((arith.CTPOP, arith.CTTZ)), bits)
    return _use_mask(draft, vectors.bitcast_to(draft, any_op(draft, bits), I1))


@MOVES.idiom(lambda t: has_bits(t) and (t.is_scalar or _integer_lanes(t)), "bitcast")
def bits_to_mask(draft: Draft, x: Value) -> Value:
    if x.type.is_scalar:
        x = draft.op(vector.BROADCAST, x, to=Type(x.type.element, "vector", (1,)))
    return _use_mask(draft, vectors.bitcast_to(draft, x, I1))


@MOVES.idiom(_integer_lanes, "bitcast")
def bitcast_then_resize(draft: Draft, x: Value) -> Value:
    parts = vectors.bitcast(draft, x)
    return operands.convert(draft, parts, draft.palette.element(draft.dice))


@MOVES.idiom(_integer_lanes, "bitcast")
def resize_then_bitcast(draft: Draft, x: Value) -> Value:
    shrinks = x.type.bits > 1 and draft.dice.chance(0.7)
    resized = draft.resize(x, narrower(draft, x.type.bits)) if shrinks else _extend(draft, x)
    return vectors.bitcast(draft, resized)


@MOVES.idiom(_integer_lanes, "bitcast")
def operate_on_other_lanes(draft: Draft, x: Value) -> Value:
    """Bitcast, one op or a shuffle, and bitcast back."""
    parts = vectors.bitcast(draft, x)
    shuffles = not is_integer(parts.type) or draft.dice.chance(0.4)
    changed = vectors.shuffle(draft, parts) if shuffles else any_op(draft, parts)
    return vectors.bitcast_to(draft, changed, x.type.element)


@MOVES.idiom(lambda t: is_tensor(t) and t.is_static and t.element.kind != "index", "bitcast")
def bitcast_tensor(draft: Draft, x: Value) -> Value:
    parts = vectors.bitcast(draft, vectors.to_vector(draft, x))
    return vectors.to_tensor(draft, parts) if draft.dice.chance(0.7) else parts


@MOVES.idiom(lambda type_: _is_row(type_) and type_.bits > 1)
def reverse_parts(draft: Draft, x: Value) -> Value:
    """A byte swap or a bit reversal, as a shuffle."""
    size = draft.dice.pick([size for size in (8, 8, 8, 16, 4, 1) if x.type.bits % size == 0])
    parts, each = vectors.bitcast_to(draft, x, integer(size)), x.type.bits // size
    mask = [at - at % each + each - 1 - at % each for at in range(parts.type.count)]
    return vectors.bitcast_to(draft, draft.shuffle(parts, parts, mask), x.type.element)


@MOVES.idiom(lambda type_: _integer_lanes(type_) and type_.bits % 2 == 0)
def unpack_halves(draft: Draft, x: Value) -> Value:
    half, signed = x.type.bits // 2, draft.dice.chance(0.5)
    low = draft.shrsi(draft.shli(x, half), half) if signed else draft.andi(x, (1 << half) - 1)
    high = draft.binary(arith.SHRSI if mostly(draft, signed) else arith.SHRUI, x, half)
    return draft.op(vector.INTERLEAVE, low, high)


@MOVES.idiom(_has_pairs)
def pairwise(draft: Draft, x: Value) -> Value:
    """Horizontal ops on neighbouring lanes, and the widening multiply-add."""
    dice = draft.dice
    if can_widen(x.type) and dice.chance(0.6):
        x = draft.muli(*widened_pair(draft, x)[:2]) if dice.chance(0.65) else _extend(draft, x)
    even, odd = draft.multiple(vector.DEINTERLEAVE, x)
    return draft.binary(
        dice.pick((arith.ADDI, arith.ADDI, arith.SUBI, dice.pick(TOTAL))), even, odd
    )


@MOVES.idiom(_is_row, "reduce")
def reduce_widened(draft: Draft, x: Value) -> Value:
    """Dot products, sums of absolute differences, and any, all or a count of a mask."""
    match draft.dice.below(4):
        case 0:
            mask = _mask(draft, x)
            return vectors.reduction(
                draft, _extend(draft, mask) if draft.dice.chance(0.5) else mask
            )
        case 1:
            return vectors.reduction(draft, _extend(draft, x))
        case 2:
            terms = draft.muli(*widened_pair(draft, x)[:2])
        case _:
            terms = draft.op(arith.ABSI, draft.subi(*widened_pair(draft, x)[:2]))
    return draft.op(vector.REDUCTION, terms, kind="add")


@MOVES.idiom(_is_row)
def blend_two_ops(draft: Draft, x: Value) -> Value:
    """Each lane from one of two ops on the same operands, as in add-subtract."""
    dice, y, lanes = draft.dice, operands.beside(draft, x), x.type.count
    first, second = (draft.binary(dice.pick(TOTAL), x, y) for _ in range(2))
    chosen = dice.pick((0xAAAA_AAAA_AAAA_AAAA, dice.bits(64)))
    return draft.shuffle(first, second, (at + lanes * (chosen >> at & 1) for at in range(lanes)))


@MOVES.idiom(_is_row)
def pad_operate_cut(draft: Draft, x: Value) -> Value:
    """Widen with poison lanes, as a legaliser does, and drop them after the op."""
    dice, lanes = draft.dice, x.type.count
    extra = dice.pick((2 ** lanes.bit_length() - lanes, lanes, 1))
    padded = draft.shuffle(x, x, [*range(lanes), *[-1] * extra])
    if dice.chance(0.5):
        changed = operands.convert(draft, padded, draft.palette.element(dice))
    else:
        changed = draft.binary(dice.pick(TOTAL), padded, operands.beside(draft, padded))
    return draft.shuffle(changed, changed, dice.pick((range(lanes), range(lanes)[::-1])))


@MOVES.idiom(_is_row)
def operate_on_one_lane(draft: Draft, x: Value) -> Value:
    dice, lanes = draft.dice, x.type.count
    lane = _lane(draft, x, operands.amount(dice, lanes))
    if dice.chance(0.5):
        lane = draft.binary(dice.pick(BINARY), lane, _lane(draft, x, dice.below(lanes)))
    elif dice.chance(0.7):
        lane = any_op(draft, lane)
    if dice.chance(0.3):
        return draft.op(vector.BROADCAST, lane, to=x.type)
    return draft.op(vector.INSERT, lane, x, position=(operands.amount(dice, lanes),))


@MOVES.idiom(lambda type_: is_integer(type_) and type_.bits in (16, 32))
def carry_as_float(draft: Draft, x: Value) -> Value:
    """A NaN's payload must survive a select or a shuffle."""
    floats = operands.convert(draft, x, F16 if x.type.bits == 16 else F32)
    if is_vector(x.type) and draft.dice.chance(0.5):
        moved = vectors.shuffle(draft, floats)
    else:
        moved = draft.select(operands.condition(draft, x), floats, operands.beside(draft, floats))
    return operands.convert(draft, moved, x.type.element)


@MOVES.idiom(lambda type_: not type_.is_static and is_integer(type_))
def size_as_data(draft: Draft, x: Value) -> Value:
    size = draft.dice.pick(draft.dims(x))
    number = operands.convert(draft, size, x.type.element)
    splat = draft.sized_like(x, tensor.SPLAT, x.type.element, number)
    return draft.binary(draft.dice.pick(TOTAL), x, splat)
