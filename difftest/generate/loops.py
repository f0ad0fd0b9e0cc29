"""Productions for loops over values: reductions, maps, recurrences, nests and tiles."""

from collections.abc import Sequence
from functools import partial

from difftest.generate import bodies, operands, ratios
from difftest.generate.branches import either
from difftest.generate.builder import ProgramBuilder
from difftest.generate.counting import Turn, bounds_within, counted_loop, position, trip_count
from difftest.generate.productions import Productions, is_integer, is_static_integer, is_tensor
from difftest.generate.type_picker import Rejected
from difftest.ir.affine import AffineMap, Input, Term
from difftest.ir.ops import LANGUAGE, affine, arith, scf, tensor, vector
from difftest.ir.ops.kind import Named, OpKind, types_of
from difftest.ir.program import Value
from difftest.ir.types import DYNAMIC, I32, INDEX, Element, Type, scalar

PRODUCTIONS = Productions("control")

_INSERT = LANGUAGE["tensor.insert"]
_COMBINERS = (
    *[arith.ADDI] * 4,
    *(arith.XORI, arith.MAXSI, arith.MINSI, arith.MAXUI, arith.MINUI, arith.ORI, arith.MULI),
)


def _has_elements(type_: Type) -> bool:
    return is_static_integer(type_) and 1 <= type_.rank <= 3


def _any_loop(build: ProgramBuilder) -> OpKind:
    kinds = list(filter(build.has, (scf.FOR, scf.FOR, affine.FOR)))
    if not kinds:
        raise Rejected
    return build.choose.pick(kinds)


def _element_of(build: ProgramBuilder, x: Value, at: Sequence[Value]) -> Value:
    if is_tensor(x.type):
        return build.op(tensor.EXTRACT, x, *at)
    return build.op(
        vector.EXTRACT, x, *at, to=scalar(x.type.element), position=(DYNAMIC,) * len(at)
    )


def _resized(build: ProgramBuilder, x: Value) -> Value:
    """A row that no op has made gives way to one of a loop's length."""
    if x.type.rank == 1 and x in build.arguments and x not in build.unused and not build.ops:
        length = max(trip_count(build.choose), 1)
        return operands.fresh(build, Type(x.type.element, "tensor", (length,)))
    return x


def _wider(build: ProgramBuilder, element: Element) -> Element:
    def fits(other: Element) -> bool:
        return other.kind == "int" and other.bits >= element.bits

    usual = element.bits < 32 and I32 in build.types.weights and build.choose.chance(0.5)
    return I32 if usual else build.types.element(build.choose, fits)


def _over_elements(
    kind: OpKind, build: ProgramBuilder, shape: Sequence[int], start: Sequence[Value], turn: Turn
) -> tuple[Value, ...]:
    """A perfect nest. `turn` takes the counters as a list, and then the carried values."""

    def level(at: list[Value], *carried: Value) -> Sequence[Value]:
        if len(at) == len(shape):
            return list(turn(at, *carried))
        bounds = bounds_within(build, shape[len(at)]) if not at else (0, shape[len(at)], 1)
        return counted_loop(kind, build, bounds, carried, lambda i, *c: level([*at, i], *c))

    return tuple(level([], *start))


def _reduction(
    kind: OpKind, build: ProgramBuilder, x: Value, index: OpKind | None = None
) -> list[Value]:
    """Such as a dot product, a sum of differences or a count."""
    choose, x = build.choose, _resized(build, x)
    sources = [x, operands.opaque(build, x)] if choose.chance(0.5) else [x]
    total = scalar(_wider(build, x.type.element))
    start = [operands.of_type(build, total) for _ in range(choose.pick((1, 1, 1, 2)))]
    kinds = list(filter(build.has, _COMBINERS))
    if not kinds:
        raise Rejected

    def turn(at: list[Value], *carried: Value) -> list[Value]:
        last = position(build, at[-1], x.type.shape[-1], index)
        elements = [_element_of(build, sources[0], [*at[:-1], last])]
        elements += [_element_of(build, other, at) for other in sources[1:]]
        if choose.chance(0.6):
            elements = [operands.convert(build, each, total.element) for each in elements]
        if elements[1:] and build.has(arith.MULI) and choose.chance(0.5):
            term = operands.convert(build, build.muli(*elements), total.element)
        else:
            term = bodies.compute(build, elements, total.element)

        def combined(sum_: Value) -> Value:
            return build.binary(choose.pick(kinds), sum_, term)

        if build.has(scf.IF) and choose.chance(0.2):
            first = either(
                scf.IF, build, elements[0], lambda: [combined(carried[0])], lambda: carried[:1]
            )
        else:
            first = (combined(carried[0]),)
        return [*first, *map(combined, carried[1:])]

    return list(_over_elements(kind, build, x.type.shape, start, turn))


def _elementwise_loop(kind: OpKind, build: ProgramBuilder, x: Value) -> Value:
    """Each turn writes one element. It may read what an earlier turn wrote, as a scan does."""
    choose, x = build.choose, _resized(build, x)
    element = build.types.element(choose, lambda each: each.kind == "int")
    start = operands.of_type(build, x.type.with_element(element))

    def turn(at: list[Value], written: Value) -> list[Value]:
        *outer, last = at
        values = [_element_of(build, x, [*outer, position(build, last, x.type.shape[-1])])]
        if choose.chance(0.3):
            values.append(
                _element_of(build, written, [*outer, position(build, last, x.type.shape[-1])])
            )
        made = bodies.compute(build, values, element)
        if choose.chance(0.2):
            made = bodies.mix(build, made, last)
        if is_tensor(x.type):
            return [build.op(_INSERT, made, written, *at)]
        return [build.op(vector.INSERT, made, written, *at, position=(DYNAMIC,) * len(at))]

    return _over_elements(kind, build, x.type.shape, [start], turn)[0]


def _recurrence(kind: OpKind, build: ProgramBuilder, x: Value) -> list[Value]:
    """It carries whole values, which may swap places from one turn to the next."""
    choose = build.choose
    start = [x, operands.second_operand(build, x)][: choose.pick((1, 1, 2))]
    turns = trip_count(choose) if x.type.is_scalar else choose.between(0, 5)

    def turn(counter: Value, *carried: Value) -> list[Value]:
        made = bodies.compute(build, carried, x.type.element)
        if x.type.is_scalar and choose.chance(0.6):
            made = bodies.mix(build, made, counter)
        elif choose.chance(0.6):
            made = bodies.mix(build, made, carried[-1])
        if x.type.is_scalar and choose.chance(0.2):
            inner = (0, counter, 1) if turns < 20 else (0, 3, 1)
            (made,) = counted_loop(
                kind, build, inner, [made], lambda j, y: [bodies.mix(build, y, j)]
            )
        return [made, *carried[1:]] if choose.chance(0.3) else [*carried[1:], made]

    results = counted_loop(kind, build, bounds_within(build, turns), start, turn)
    return list(results[::-1][: choose.between(1, len(results))])


def _counted(kind: OpKind, build: ProgramBuilder, x: Value) -> Value | list[Value]:
    forms = (_reduction, _reduction, _elementwise_loop) if _has_elements(x.type) else ()
    return build.choose.pick((*forms, _recurrence))(kind, build, x)


@PRODUCTIONS.idiom(lambda type_: is_integer(type_) and type_.is_scalar and type_.bits >= 8)
def narrow_counter(build: ProgramBuilder, x: Value) -> Value:
    """The loop counts in the subject's own type, and may start below zero."""
    choose = build.choose
    first, step = choose.pick((0, 0, -3, -128, 5)), choose.pick((1, 1, 2, 3, 7))
    last = build.constant(first + min(trip_count(choose) * step, 110), x.type)
    if choose.chance(ratios.RUN_TIME_TRIPS):
        last = build.binary(arith.MINSI, operands.fresh(build, x.type), last)

    def turn(counter: Value, carried: Value) -> list[Value]:
        return [bodies.mix(build, carried, bodies.compute(build, [counter, x], x.type.element))]

    bounds = build.constant(first, x.type), last, build.constant(step, x.type)
    return build.op(scf.FOR, *bounds, x, regions=(build.region((x.type, x.type), turn),))


@PRODUCTIONS.op(scf.WHILE, is_static_integer)
def _while(build: ProgramBuilder, x: Value) -> list[Value]:
    """A scalar runs down to zero, by halves, by its lowest set bit or by a remainder."""
    choose = build.choose
    small = scalar(
        build.types.element(choose, lambda each: each.kind == "int" and 1 < each.bits <= 16)
    )
    fuel = x if x.type.is_scalar and 1 < x.type.bits <= 16 else operands.fresh(build, small)
    start = (fuel, operands.second_operand(build, x) if fuel == x else x)

    def test(left: Value, carried: Value) -> list[Value]:
        predicate = choose.pick(("ne", "ugt", "sgt"))
        if choose.chance(0.25):  # A do-while loop works before it tests.
            carried = bodies.compute(build, [carried], x.type.element)
        return [build.cmpi(predicate, left, 0), left, carried]

    def turn(left: Value, carried: Value) -> list[Value]:
        match choose.below(3):
            case 0:
                less = build.shrui(left, choose.between(1, min(3, left.type.bits - 1)))
            case 1:
                less = build.andi(left, build.subi(left, 1))
            case _:
                less = build.binary(arith.DIVUI, left, 3)
        made = bodies.compute(build, [carried], x.type.element)
        return [less, bodies.mix(build, made, left if x.type.is_scalar else carried)]

    regions = tuple(build.region(types_of(start), fill) for fill in (test, turn))
    return [build.multiple(scf.WHILE, *start, regions=regions)[1]]


@PRODUCTIONS.op(scf.FORALL, lambda type_: _has_elements(type_) and is_tensor(type_))
def _tiles(build: ProgramBuilder, x: Value) -> Value:
    """Each thread computes one tile. Rows that no whole tile covers keep their start."""
    choose, shape = build.choose, x.type.shape
    tile = [choose.between(1, min(size, 4)) for size in shape[: choose.between(1, 2)]]
    sizes, counts = (
        (*tile, *shape[len(tile) :]),
        [n // t for n, t in zip(shape, tile, strict=False)],
    )
    element = build.types.element(choose, lambda each: each.kind == "int")
    start = operands.of_type(build, x.type.with_element(element))
    by_tiles = build.has(affine.APPLY) and choose.chance(0.5)
    named: Named = {
        "offsets": (*[DYNAMIC] * len(tile), *[0] * (len(shape) - len(tile))),
        "sizes": sizes,
        "strides": (1,) * len(shape),
    }

    def thread(*arguments: Value) -> list[Value]:
        *at, shared = arguments
        if by_tiles:
            scaled = (AffineMap(1, (Term("*", Input(0), size),)) for size in tile)
            at = [build.op(affine.APPLY, i, map=map_) for i, map_ in zip(at, scaled, strict=True)]
        sources = [x, shared][: choose.pick((1, 1, 2))]
        parts = [
            build.op(tensor.EXTRACT_SLICE, whole, *at, to=whole.type.with_shape(sizes), **named)
            for whole in sources
        ]
        made = bodies.compute(build, parts, element)
        return [build.op(tensor.INSERT_SLICE, made, shared, *at, **named)]

    step = (1,) * len(tile) if by_tiles else tuple(tile)
    upper = tuple(count * each for count, each in zip(counts, step, strict=True))
    body = build.region((*[scalar(INDEX)] * len(tile), start.type), thread)
    return build.op(
        scf.FORALL, start, regions=(body,), lower=(0,) * len(tile), upper=upper, step=step
    )


@PRODUCTIONS.op(_INSERT, lambda type_: _has_elements(type_) and is_tensor(type_))
def _fill_by_loop(build: ProgramBuilder, x: Value) -> Value:
    return _elementwise_loop(_any_loop(build), build, x)


def _reduction_through(index: OpKind, build: ProgramBuilder, x: Value) -> list[Value]:
    return _reduction(_any_loop(build), build, x, index)


for _kind in (scf.FOR, affine.FOR):
    PRODUCTIONS.op(_kind, is_static_integer)(partial(_counted, _kind))
for _kind in (affine.APPLY, affine.MIN, affine.MAX):
    PRODUCTIONS.op(_kind, _has_elements)(partial(_reduction_through, _kind))
