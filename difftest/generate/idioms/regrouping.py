"""Idioms that regroup lanes: masks as bits, packed fields and horizontal sums."""

from difftest.generate import operands, vectors
from difftest.generate.builder import ProgramBuilder
from difftest.generate.idioms.common import (
    BINARY,
    TOTAL,
    any_op,
    can_widen,
    compared,
    is_wider_than_i1,
    narrower,
    rarely_flipped,
    widened_pair,
    wider,
)
from difftest.generate.productions import Productions, is_integer, is_tensor, is_vector
from difftest.ir.ops import arith, tensor, vector
from difftest.ir.program import Value
from difftest.ir.types import F16, F32, I1, Type, integer, scalar

PRODUCTIONS = Productions()


def _is_row(type_: Type) -> bool:
    return is_vector(type_) and type_.rank == 1 and is_integer(type_)


def _integer_lanes(type_: Type) -> bool:
    return vectors.has_lanes(type_) and is_integer(type_)


def _has_pairs(type_: Type) -> bool:
    return _integer_lanes(type_) and type_.shape[-1] % 2 == 0


def _mask(build: ProgramBuilder, x: Value) -> Value:
    if x.type.bits == 1:
        return x
    return build.resize(x, 1) if build.choose.chance(0.25) else compared(build, x)


def _extend(build: ProgramBuilder, x: Value) -> Value:
    return build.resize(x, wider(build, x.type.bits), signed=build.choose.chance(0.5))


def _use_mask(build: ProgramBuilder, mask: Value) -> Value:
    if build.choose.chance(0.6):
        return _extend(build, mask)
    first = operands.of_type(build, mask.type.with_element(build.types.element(build.choose)))
    return build.select(mask, first, operands.second_operand(build, first))


def _lane(build: ProgramBuilder, x: Value, at: int) -> Value:
    return build.op(vector.EXTRACT, x, to=scalar(x.type.element), position=(at,))


@PRODUCTIONS.idiom(_integer_lanes, "bitcast")
def mask_to_bits(build: ProgramBuilder, x: Value) -> Value:
    """A mask as an integer, which may be tested, or worked on and made a mask again."""
    choose, mask = build.choose, _mask(build, x)
    lanes = x.type.shape[-1]
    whole = lanes <= 64 and choose.chance(0.6)
    bits = (
        vectors.bitcast_to(build, mask, integer(lanes)) if whole else vectors.bitcast(build, mask)
    )
    if bits.type.shape == (1,) and choose.chance(0.4):
        bits = _lane(build, bits, 0)
    if not is_integer(bits.type) or choose.chance(0.3):
        return bits
    if choose.chance(0.25):
        return build.cmpi(choose.pick(("eq", "ne")), bits, choose.pick((0, -1)))
    if bits.type.is_scalar:
        return build.op(choose.pick((arith.CTPOP, arith.CTTZ)), bits)
    return _use_mask(build, vectors.bitcast_to(build, any_op(build, bits), I1))


@PRODUCTIONS.idiom(lambda t: is_wider_than_i1(t) and (t.is_scalar or _integer_lanes(t)), "bitcast")
def bits_to_mask(build: ProgramBuilder, x: Value) -> Value:
    if x.type.is_scalar:
        x = build.op(vector.BROADCAST, x, to=Type(x.type.element, "vector", (1,)))
    return _use_mask(build, vectors.bitcast_to(build, x, I1))


@PRODUCTIONS.idiom(_integer_lanes, "bitcast")
def bitcast_then_resize(build: ProgramBuilder, x: Value) -> Value:
    parts = vectors.bitcast(build, x)
    return operands.convert(build, parts, build.types.element(build.choose))


@PRODUCTIONS.idiom(_integer_lanes, "bitcast")
def resize_then_bitcast(build: ProgramBuilder, x: Value) -> Value:
    shrinks = x.type.bits > 1 and build.choose.chance(0.7)
    resized = build.resize(x, narrower(build, x.type.bits)) if shrinks else _extend(build, x)
    return vectors.bitcast(build, resized)


@PRODUCTIONS.idiom(_integer_lanes, "bitcast")
def operate_on_other_lanes(build: ProgramBuilder, x: Value) -> Value:
    """Bitcast, one op or a shuffle, and bitcast back."""
    parts = vectors.bitcast(build, x)
    shuffles = not is_integer(parts.type) or build.choose.chance(0.4)
    changed = vectors.shuffle(build, parts) if shuffles else any_op(build, parts)
    return vectors.bitcast_to(build, changed, x.type.element)


@PRODUCTIONS.idiom(lambda t: is_tensor(t) and t.is_static and t.element.kind != "index", "bitcast")
def bitcast_tensor(build: ProgramBuilder, x: Value) -> Value:
    parts = vectors.bitcast(build, vectors.to_vector(build, x))
    return vectors.to_tensor(build, parts) if build.choose.chance(0.7) else parts


@PRODUCTIONS.idiom(lambda type_: _is_row(type_) and type_.bits > 1)
def reverse_parts(build: ProgramBuilder, x: Value) -> Value:
    """A byte swap or a bit reversal, as a shuffle."""
    size = build.choose.pick([size for size in (8, 8, 8, 16, 4, 1) if x.type.bits % size == 0])
    parts, each = vectors.bitcast_to(build, x, integer(size)), x.type.bits // size
    mask = [at - at % each + each - 1 - at % each for at in range(parts.type.count)]
    return vectors.bitcast_to(build, build.shuffle(parts, parts, mask), x.type.element)


@PRODUCTIONS.idiom(lambda type_: _integer_lanes(type_) and type_.bits % 2 == 0)
def unpack_halves(build: ProgramBuilder, x: Value) -> Value:
    half, signed = x.type.bits // 2, build.choose.chance(0.5)
    low = build.shrsi(build.shli(x, half), half) if signed else build.andi(x, (1 << half) - 1)
    high = build.binary(arith.SHRSI if rarely_flipped(build, signed) else arith.SHRUI, x, half)
    return build.op(vector.INTERLEAVE, low, high)


@PRODUCTIONS.idiom(_has_pairs)
def pairwise(build: ProgramBuilder, x: Value) -> Value:
    """Horizontal ops on neighbouring lanes, and the widening multiply-add."""
    choose = build.choose
    if can_widen(x.type) and choose.chance(0.6):
        x = build.muli(*widened_pair(build, x)[:2]) if choose.chance(0.65) else _extend(build, x)
    even, odd = build.multiple(vector.DEINTERLEAVE, x)
    return build.binary(
        choose.pick((arith.ADDI, arith.ADDI, arith.SUBI, choose.pick(TOTAL))), even, odd
    )


@PRODUCTIONS.idiom(_is_row, "reduce")
def reduce_widened(build: ProgramBuilder, x: Value) -> Value:
    """Dot products, sums of absolute differences, and any, all or a count of a mask."""
    match build.choose.below(4):
        case 0:
            mask = _mask(build, x)
            return vectors.reduction(
                build, _extend(build, mask) if build.choose.chance(0.5) else mask
            )
        case 1:
            return vectors.reduction(build, _extend(build, x))
        case 2:
            terms = build.muli(*widened_pair(build, x)[:2])
        case _:
            terms = build.op(arith.ABSI, build.subi(*widened_pair(build, x)[:2]))
    return build.op(vector.REDUCTION, terms, kind="add")


@PRODUCTIONS.idiom(_is_row)
def blend_two_ops(build: ProgramBuilder, x: Value) -> Value:
    """Each lane from one of two ops on the same operands, as in add-subtract."""
    choose, y, lanes = build.choose, operands.second_operand(build, x), x.type.count
    first, second = (build.binary(choose.pick(TOTAL), x, y) for _ in range(2))
    chosen = choose.pick((0xAAAA_AAAA_AAAA_AAAA, choose.bits(64)))
    return build.shuffle(first, second, (at + lanes * (chosen >> at & 1) for at in range(lanes)))


@PRODUCTIONS.idiom(_is_row)
def pad_operate_cut(build: ProgramBuilder, x: Value) -> Value:
    """Widen with poison lanes, as a legaliser does, and drop them after the op."""
    choose, lanes = build.choose, x.type.count
    extra = choose.pick((2 ** lanes.bit_length() - lanes, lanes, 1))
    padded = build.shuffle(x, x, [*range(lanes), *[-1] * extra])
    if choose.chance(0.5):
        changed = operands.convert(build, padded, build.types.element(choose))
    else:
        changed = build.binary(choose.pick(TOTAL), padded, operands.second_operand(build, padded))
    return build.shuffle(changed, changed, choose.pick((range(lanes), range(lanes)[::-1])))


@PRODUCTIONS.idiom(_is_row)
def operate_on_one_lane(build: ProgramBuilder, x: Value) -> Value:
    choose, lanes = build.choose, x.type.count
    lane = _lane(build, x, operands.amount(choose, lanes))
    if choose.chance(0.5):
        lane = build.binary(choose.pick(BINARY), lane, _lane(build, x, choose.below(lanes)))
    elif choose.chance(0.7):
        lane = any_op(build, lane)
    if choose.chance(0.3):
        return build.op(vector.BROADCAST, lane, to=x.type)
    return build.op(vector.INSERT, lane, x, position=(operands.amount(choose, lanes),))


@PRODUCTIONS.idiom(lambda type_: is_integer(type_) and type_.bits in (16, 32))
def carry_as_float(build: ProgramBuilder, x: Value) -> Value:
    """A NaN's payload must survive a select or a shuffle."""
    floats = operands.convert(build, x, F16 if x.type.bits == 16 else F32)
    if is_vector(x.type) and build.choose.chance(0.5):
        moved = vectors.shuffle(build, floats)
    else:
        moved = build.select(
            operands.condition(build, x), floats, operands.second_operand(build, floats)
        )
    return operands.convert(build, moved, x.type.element)


@PRODUCTIONS.idiom(lambda type_: not type_.is_static and is_integer(type_))
def size_as_data(build: ProgramBuilder, x: Value) -> Value:
    size = build.choose.pick(build.dims(x))
    number = operands.convert(build, size, x.type.element)
    splat = build.sized_like(x, tensor.SPLAT, x.type.element, number)
    return build.binary(build.choose.pick(TOTAL), x, splat)
