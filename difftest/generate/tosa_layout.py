"""Productions for TOSA's ops that move elements, and for its branch and loop."""

from collections.abc import Sequence

from difftest.generate import derived, operands, ratios
from difftest.generate.builder import ProgramBuilder
from difftest.generate.choices import Choices
from difftest.generate.constraints import Constraint
from difftest.generate.productions import Fits, Productions, is_integer, is_tensor
from difftest.generate.tosa import parameter
from difftest.generate.type_picker import Rejected
from difftest.ir.ops import tosa, tosa_control, tosa_layout
from difftest.ir.ops.kind import OpKind, types_of
from difftest.ir.program import Value
from difftest.ir.types import I1, I32, Element, Type, tensor

PRODUCTIONS = Productions("layer")


def static_integers(*widths: int, least_rank: int = 0) -> Fits:
    """Tensors of one of these widths, or of any if none is given."""

    def fits(type_: Type) -> bool:
        shaped = is_tensor(type_) and type_.is_static and type_.rank >= least_rank
        return shaped and is_integer(type_) and (type_.bits in widths or not widths)

    return fits


_WITH_AXES = static_integers(least_rank=1)


def mostly_specified(kind: OpKind, build: ProgramBuilder, x: Value) -> Value:
    """Seldom lets through a width that only MLIR accepts."""
    specified = any(x.type.bits == before for before, _ in kind.widths)
    if not (specified or build.choose.chance(ratios.OUTSIDE_TOSA)):
        raise Rejected
    return x


def _factors(choose: Choices, count: int, rank: int) -> list[int]:
    sizes, factor = [1] * rank, 2
    while count > 1:
        if count % factor:
            factor += 1
        else:
            sizes[choose.below(rank)] *= factor
            count //= factor
    return sizes


def at_rank(build: ProgramBuilder, x: Value, shape: Sequence[int]) -> Value:
    """`x` at the rank of `shape`. A subject that no op has made gives way to one of that shape."""
    if x.type.rank == len(shape):
        return x
    if x in build.arguments or x in build.known:
        return operands.fresh(build, x.type.with_shape(shape))
    sizes = _factors(build.choose, x.type.count, len(shape) - 1)
    return build.op(tosa_layout.RESHAPE, x, to=x.type.with_shape((1, *sizes)))


@PRODUCTIONS.op(tosa_layout.IDENTITY, static_integers())
def _identity(build: ProgramBuilder, x: Value) -> Value:
    return build.op(tosa_layout.IDENTITY, mostly_specified(tosa_layout.IDENTITY, build, x))


@PRODUCTIONS.op(tosa_layout.RESHAPE, static_integers())
def _reshape(build: ProgramBuilder, x: Value) -> Value:
    count = mostly_specified(tosa_layout.RESHAPE, build, x).type.count
    shape = _factors(build.choose, count, build.choose.between(int(count > 1), ratios.MOST_RANK))
    return build.op(tosa_layout.RESHAPE, x, to=x.type.with_shape(shape))


@PRODUCTIONS.op(tosa_layout.TRANSPOSE, _WITH_AXES)
def _transpose(build: ProgramBuilder, x: Value) -> Value:
    order = build.choose.shuffled(range(x.type.rank))
    if order == sorted(order) and not build.choose.chance(ratios.IDLE_OP):
        raise Rejected
    kind = tosa_layout.TRANSPOSE
    return build.op(kind, mostly_specified(kind, build, x), perms=tuple(order))


@PRODUCTIONS.op(tosa_layout.SLICE, _WITH_AXES)
def _slice(build: ProgramBuilder, x: Value) -> Value:
    choose, shape = build.choose, mostly_specified(tosa_layout.SLICE, build, x).type.shape
    size = tuple(choose.pick((whole, choose.between(1, whole), -(-whole // 2))) for whole in shape)
    start = tuple(operands.amount(choose, a - b + 1) for a, b in zip(shape, size, strict=True))
    return build.op(tosa_layout.SLICE, x, start=start, size=size)


@PRODUCTIONS.op(tosa_layout.TILE, _WITH_AXES)
def _tile(build: ProgramBuilder, x: Value) -> Value:
    choose, rank = build.choose, mostly_specified(tosa_layout.TILE, build, x).type.rank
    multiples = [choose.pick((1, 1, 1, 2)) for _ in range(rank)]
    multiples[choose.below(rank)] = choose.pick((2, 2, 3, 4, 1))
    return build.op(tosa_layout.TILE, x, multiples=tuple(multiples))


@PRODUCTIONS.op(tosa_layout.PAD, _WITH_AXES)
def _pad(build: ProgramBuilder, x: Value) -> Value:
    choose, rank = build.choose, mostly_specified(tosa_layout.PAD, build, x).type.rank
    padding = [choose.pick((0, 0, 0, 1, 1 + (rank < 3))) for _ in range(2 * rank)]
    padding[choose.below(2 * rank)] = choose.pick((1, 1, 2, 3, 0))
    if choose.chance(ratios.OUTSIDE_TOSA):
        filler = operands.fresh(build, x.type.with_shape((1,)))
    else:
        filler = parameter(build, operands.number(choose, x.type.element), x.type.element)
    return build.op(tosa_layout.PAD, x, filler, padding=tuple(padding))


@PRODUCTIONS.op(tosa_layout.CONCAT, _WITH_AXES)
def _concat(build: ProgramBuilder, x: Value) -> Value:
    choose, shape = build.choose, mostly_specified(tosa_layout.CONCAT, build, x).type.shape
    axis, parts = choose.below(len(shape)), [x]
    for _ in range(choose.pick((1, 1, 1, 2, 2, 0))):
        size = choose.pick((shape[axis], choose.between(1, 4)))
        type_ = x.type.with_shape((*shape[:axis], size, *shape[axis + 1 :]))
        parts.append(operands.of_type(build, type_, in_tosa=True))
    return build.op(tosa_layout.CONCAT, *choose.shuffled(parts), axis=axis)


@PRODUCTIONS.op(tosa_layout.GATHER, static_integers())
def _gather(build: ProgramBuilder, x: Value) -> Value:
    choose, x = build.choose, mostly_specified(tosa_layout.GATHER, build, x)
    values = at_rank(build, x, (choose.between(1, 3), choose.between(2, 7), choose.between(1, 5)))
    batch, rows, _ = values.type.shape
    type_ = tensor((batch, choose.between(1, 6)), I32)
    indices = operands.of_type(build, type_, Constraint(below=rows), in_tosa=True)
    return build.op(tosa_layout.GATHER, values, indices)


_STEPS = (
    *(tosa.BITWISE_XOR, tosa.BITWISE_AND, tosa.BITWISE_NOT, tosa.CLAMP, tosa.ADD, tosa.SUB),
    *(tosa.MAXIMUM, tosa.ARITHMETIC_RIGHT_SHIFT, tosa.LOGICAL_LEFT_SHIFT, tosa.LOGICAL_XOR),
    tosa.LOGICAL_NOT,
)


def _step(build: ProgramBuilder, values: Sequence[Value]) -> Value:
    """In a region, an op that keeps the first value's type, and uses only these and constants."""
    choose, x = build.choose, values[0]
    kinds = [kind for kind in _STEPS if build.has(kind) and derived.fits(kind, x.type)]
    build.pool += values
    made = derived.broadcasting(choose.pick(kinds), build, x) if kinds else x
    if made.type is not x.type:
        raise Rejected
    if x.type.rank and build.has(tosa.REVERSE) and choose.chance(0.3):
        return build.op(tosa.REVERSE, made, axis=choose.below(x.type.rank))
    return made


def _single(choose: Choices, element: Element) -> Type:
    """TOSA takes a condition of any rank, though models have rank 0."""
    return tensor((1,) if choose.chance(0.1) else (), element)


def _inputs(build: ProgramBuilder, x: Value) -> list[Value]:
    return [x, operands.of_type(build, x.type, in_tosa=True)] if build.choose.chance(0.5) else [x]


@PRODUCTIONS.op(tosa_control.COND_IF, static_integers(1, 8, 16, 32))
def _cond_if(build: ProgramBuilder, x: Value) -> Value:
    """Only MLIR lets a region use the values around it."""
    choose, given = build.choose, _inputs(build, x)
    condition = operands.conditions(build, _single(choose, I1))
    passed = [] if choose.chance(ratios.OUTSIDE_TOSA) else given

    def then(*arguments: Value) -> list[Value]:
        return [_step(build, arguments or given)]

    def otherwise(*arguments: Value) -> list[Value]:
        values = (arguments or tuple(given))[::-1]
        return [_step(build, values) if choose.chance(0.7) else values[0]]

    regions = [build.region(types_of(passed), fill, isolated=True) for fill in (then, otherwise)]
    return build.op(tosa_control.COND_IF, condition, *passed, regions=tuple(regions))


@PRODUCTIONS.op(tosa_control.WHILE_LOOP, static_integers(1, 8, 16, 32))
def _while_loop(build: ProgramBuilder, x: Value) -> Value:
    """It counts down from a constant, or from an argument's two lowest bits."""
    choose, counter = build.choose, _single(build.choose, I32)

    def number(value: int) -> Value:
        with build.outside_subset():
            return operands.literal(build, [value], counter, in_tosa=True)

    def test(turns: Value, *_: Value) -> list[Value]:
        return [build.op(tosa.GREATER, turns, number(0))]

    def body(turns: Value, *values: Value) -> list[Value]:
        return [build.op(tosa.SUB, turns, number(1)), _step(build, values), *values[:-1]]

    if build.has(tosa.BITWISE_AND) and choose.chance(0.5):
        turns = build.op(tosa.BITWISE_AND, operands.fresh(build, counter), number(3))
    else:
        turns = number(choose.pick((1, 0, 2, 3, 3, 5)))
    carried = [turns, *_inputs(build, x)]
    regions = tuple(build.region(types_of(carried), fill, isolated=True) for fill in (test, body))
    return build.multiple(tosa_control.WHILE_LOOP, *carried, regions=regions)[1]
