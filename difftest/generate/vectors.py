"""Productions for the vector ops."""

from math import prod

from difftest.generate import operands, ratios, type_picker
from difftest.generate.builder import ProgramBuilder
from difftest.generate.choices import Choices
from difftest.generate.productions import Productions, is_number, is_tensor, is_vector
from difftest.generate.type_picker import Rejected
from difftest.ir.ops import tensor, vector
from difftest.ir.program import Value
from difftest.ir.types import DYNAMIC, Element, Type, scalar

PRODUCTIONS = Productions()


def has_lanes(type_: Type) -> bool:
    return is_vector(type_) and type_.rank > 0


def _can_bitcast(type_: Type) -> bool:
    return is_vector(type_) and type_.element.kind != "index"


def factors(choose: Choices, count: int, rank: int) -> list[int]:
    """A shape of `count` elements."""
    sizes = []
    for _ in range(rank - 1):
        sizes.append(choose.pick([size for size in range(1, count + 1) if count % size == 0]))
        count //= sizes[-1]
    return choose.shuffled([*sizes, count])


def span(choose: Choices, extent: int) -> tuple[int, int]:
    """The offset and size of a part of `extent`: often a half, or at one end."""
    size = choose.pick((choose.between(1, extent), max(extent // 2, 1), max(extent - 1, 1)))
    return choose.pick((choose.between(0, extent - size), extent - size)), size


def bitcast_to(build: ProgramBuilder, x: Value, element: Element) -> Value:
    *leading, last = x.type.shape or (1,)
    lanes, spare = divmod(last * x.type.bits, element.bits)
    if spare or (not x.type.shape and lanes != 1):
        raise Rejected
    shape = (*leading, lanes) if x.type.shape else ()
    return build.op(vector.BITCAST, x, to=Type(element, "vector", shape))


@PRODUCTIONS.op(vector.BITCAST, _can_bitcast)
def bitcast(build: ProgramBuilder, x: Value) -> Value:
    type_ = x.type
    row, total = prod(type_.shape[-1:]) * type_.bits, type_.count * type_.bits
    may_stay = not type_.shape or build.choose.chance(ratios.SAME_TYPE_CAST)

    def fits(element: Element) -> bool:
        whole = row % element.bits == 0 if type_.shape else row == element.bits
        small = total <= build.most_count * element.bits
        return (
            whole and small and element.kind != "index" and (may_stay or element != type_.element)
        )

    return bitcast_to(build, x, build.types.element(build.choose, fits))


@PRODUCTIONS.op(vector.BROADCAST, lambda type_: not is_tensor(type_))
def _broadcast(build: ProgramBuilder, x: Value) -> Value:
    choose, old = build.choose, x.type.shape
    added = choose.pick((1, 1, 0, 2) if old else (1, 1, 1, 1, 2, 0, 3))
    leading = type_picker.shape(choose, added, max(ratios.USUAL_COUNT // x.type.count, 2))
    stretched = [choose.weighted(ratios.SIZES) if size == 1 else size for size in old]
    return build.op(vector.BROADCAST, x, to=Type(x.type.element, "vector", (*leading, *stretched)))


@PRODUCTIONS.op(vector.SHAPE_CAST, is_vector)
def _shape_cast(build: ProgramBuilder, x: Value) -> Value:
    choose = build.choose
    rank = choose.pick((2, 1, 1, 3, 4) if x.type.rank > 1 else (2, 2, 2, 3, 4))
    shape = () if x.type.count == 1 and choose.chance(0.3) else factors(choose, x.type.count, rank)
    return build.op(vector.SHAPE_CAST, x, to=x.type.with_shape(shape))


def _position(
    build: ProgramBuilder, extents: tuple[int, ...]
) -> tuple[tuple[int, ...], list[Value]]:
    position, indices = [], []
    for extent in extents:
        if build.choose.chance(ratios.RUN_TIME_POSITION):
            position.append(DYNAMIC)
            indices.append(operands.position(build, extent))
        else:
            position.append(operands.amount(build.choose, extent))
    return tuple(position), indices


def _part(choose: Choices, whole: Type) -> Type:
    rest = whole.shape[choose.between(1, whole.rank) :] if whole.rank else ()
    return whole.with_shape(rest) if rest else scalar(whole.element)


@PRODUCTIONS.op(vector.EXTRACT, is_vector)
def _extract(build: ProgramBuilder, x: Value) -> Value:
    part = _part(build.choose, x.type)
    position, indices = _position(build, x.type.shape[: x.type.rank - part.rank])
    return build.op(vector.EXTRACT, x, *indices, to=part, position=position)


@PRODUCTIONS.op(vector.INSERT, lambda type_: not is_tensor(type_))
def _insert(build: ProgramBuilder, x: Value) -> Value:
    choose, type_ = build.choose, x.type
    if type_.is_scalar or (type_.rank and choose.chance(0.2)):
        rows = type_picker.row_length(choose) if type_.is_scalar else choose.between(1, 3)
        part = x
        whole = operands.of_type(build, Type(type_.element, "vector", (rows, *type_.shape)))
    else:
        part, whole = operands.of_type(build, _part(choose, type_)), x
    position, indices = _position(build, whole.type.shape[: whole.type.rank - part.type.rank])
    return build.op(vector.INSERT, part, whole, *indices, position=position)


@PRODUCTIONS.op(vector.TRANSFER_READ, lambda type_: is_tensor(type_) and type_.is_static)
def to_vector(build: ProgramBuilder, x: Value) -> Value:
    element, shape = x.type.element, x.type.shape
    with build.outside_subset():
        padding = build.constant(0, scalar(element))
    origin = [build.index(0) for _ in shape]
    return build.op(vector.TRANSFER_READ, x, *origin, padding, to=Type(element, "vector", shape))


@PRODUCTIONS.op(vector.TRANSFER_WRITE, is_vector)
def to_tensor(build: ProgramBuilder, x: Value) -> Value:
    type_ = Type(x.type.element, "tensor", x.type.shape)
    if build.has(tensor.EMPTY) and not build.choose.chance(0.25):
        into = build.op(tensor.EMPTY, to=type_)
    else:
        into = operands.of_type(build, type_)
    return build.op(vector.TRANSFER_WRITE, x, into, *(build.index(0) for _ in type_.shape))


def _mask(choose: Choices, first: int, total: int, length: int) -> list[int]:
    """The patterns that targets have instructions for, and sometimes one lane off."""
    start, block, lanes = choose.below(total), choose.pick((2, 4, 8)), range(length)
    match choose.weighted(ratios.MASKS):
        case "window":
            mask = [start + lane for lane in lanes]
        case "reverse":
            mask = [first - 1 - lane for lane in lanes]
        case "reverse blocks":
            mask = [lane ^ block - 1 for lane in lanes]
        case "rotate":
            mask = [(start + lane) % first for lane in lanes]
        case "blend":
            mask = [lane + first * choose.below(2) for lane in lanes]
        case "zip":
            mask = [start % 2 * (first // 2) + lane // 2 + lane % 2 * first for lane in lanes]
        case "stride":
            stride = choose.between(2, 4)
            mask = [start % stride + lane * stride for lane in lanes]
        case "repeat":
            mask = [start + lane // block for lane in lanes]
        case "splat":
            mask = [start] * length
        case _:
            mask = [choose.below(total) for _ in lanes]
    if choose.chance(0.2):
        mask[choose.below(length)] = choose.below(total)
    return [lane % total for lane in mask]


@PRODUCTIONS.op(vector.SHUFFLE, is_vector)
def shuffle(build: ProgramBuilder, x: Value) -> Value:
    choose, (rows, *rest) = build.choose, x.type.shape or (1,)
    if x.type.rank and choose.chance(0.15):
        other = operands.of_type(build, x.type.with_shape((choose.between(1, rows + 2), *rest)))
    else:
        other = x if choose.chance(0.3) else operands.second_operand(build, x)
    total = rows + (other.type.shape or (1,))[0]
    any_length = choose.weighted(ratios.SIZES) if rest else type_picker.row_length(choose)
    length = choose.pick((rows, rows, rows, total, max(rows // 2, 1), any_length))
    return build.shuffle(x, other, _mask(choose, rows, total, length))


@PRODUCTIONS.op(vector.EXTRACT_STRIDED_SLICE, has_lanes)
def _extract_strided_slice(build: ProgramBuilder, x: Value) -> Value:
    extents = x.type.shape[: build.choose.between(1, x.type.rank)]
    offsets, sizes = zip(*(span(build.choose, extent) for extent in extents), strict=True)
    strides = (1,) * len(sizes)
    return build.op(vector.EXTRACT_STRIDED_SLICE, x, offsets=offsets, sizes=sizes, strides=strides)


@PRODUCTIONS.op(vector.INSERT_STRIDED_SLICE, has_lanes)
def _insert_strided_slice(build: ProgramBuilder, x: Value) -> Value:
    choose, type_ = build.choose, x.type
    if choose.chance(0.4):
        larger = [size + choose.pick((0, 1, 3, size)) for size in type_.shape]
        part, whole = x, operands.of_type(build, type_.with_shape(larger))
    else:
        smaller = [span(choose, extent)[1] for extent in type_.shape[choose.below(type_.rank) :]]
        part, whole = operands.of_type(build, type_.with_shape(smaller)), x
    sizes = (1,) * (whole.type.rank - part.type.rank) + part.type.shape
    room = zip(sizes, whole.type.shape, strict=True)
    offsets = tuple(choose.between(0, extent - size) for size, extent in room)
    strides = (1,) * part.type.rank
    return build.op(vector.INSERT_STRIDED_SLICE, part, whole, offsets=offsets, strides=strides)


@PRODUCTIONS.op(vector.TRANSPOSE, is_vector)
def _transpose(build: ProgramBuilder, x: Value) -> Value:
    axes = tuple(range(x.type.rank))
    if len(axes) < 2 and not build.choose.chance(ratios.IDLE_OP):
        raise Rejected
    permutation = tuple(build.choose.shuffled(axes))
    return build.op(
        vector.TRANSPOSE, x, permutation=axes[::-1] if permutation == axes else permutation
    )


@PRODUCTIONS.op(vector.INTERLEAVE, is_vector)
def _interleave(build: ProgramBuilder, x: Value) -> Value:
    return build.op(
        vector.INTERLEAVE, *build.choose.shuffled((x, operands.second_operand(build, x)))
    )


@PRODUCTIONS.op(vector.DEINTERLEAVE, lambda type_: has_lanes(type_) and type_.shape[-1] % 2 == 0)
def _deinterleave(build: ProgramBuilder, x: Value) -> list[Value]:
    even, odd = build.multiple(vector.DEINTERLEAVE, x)
    return build.choose.pick(([even], [odd], [even, odd], [even, odd]))


@PRODUCTIONS.op(
    vector.REDUCTION, lambda type_: is_vector(type_) and type_.rank < 2 and is_number(type_)
)
def reduction(build: ProgramBuilder, x: Value) -> Value:
    kind = build.choose.pick(("add", *vector.COMBINERS))
    start = [operands.of_type(build, scalar(x.type.element))] if build.choose.chance(0.25) else []
    return build.op(vector.REDUCTION, x, *start, kind=kind)
