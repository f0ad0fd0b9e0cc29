"""Nests with a body of their own: maps and reductions, through any affine accesses."""

from collections.abc import Sequence

from difftest.generate import operands, ratios
from difftest.generate.builder import ProgramBuilder
from difftest.generate.nests import parts, products
from difftest.generate.nests.parts import is_integer_tensor
from difftest.generate.productions import Productions
from difftest.generate.type_picker import Rejected
from difftest.ir import nests
from difftest.ir.affine import AffineExpr, AffineMap, Input, Operator, Term, weighted_sum
from difftest.ir.builder import Operand
from difftest.ir.ops import arith, linalg, tensor
from difftest.ir.ops.nests import PARALLEL, REDUCTION
from difftest.ir.program import Value
from difftest.ir.types import I32, INDEX, Type

PRODUCTIONS = Productions("linalg")


def _has_axes(type_: Type) -> bool:
    return is_integer_tensor(type_) and type_.rank > 0


def _subscript(
    build: ProgramBuilder, loop: int, sizes: Sequence[Operand]
) -> tuple[AffineExpr, Operand]:
    """An expression in this loop, and the size of an axis that holds all its values."""
    choose, size = build.choose, sizes[loop]
    if isinstance(size, Value):
        return Input(loop), size
    other, factor, offset = choose.below(len(sizes)), choose.pick((2, 3)), choose.below(3)
    match choose.weighted(ratios.SUBSCRIPTS):
        case "strided":
            stride = choose.pick((1, factor))
            spare = choose.below(2) if (stride, offset) != (1, 0) else 0
            return weighted_sum([(loop, stride)], offset), (size - 1) * stride + offset + 1 + spare
        case "reversed":
            return weighted_sum([(loop, -1)], size - 1), size
        case "window" if other != loop and isinstance(reach := sizes[other], int):
            return weighted_sum([(n, 1) for n in sorted((loop, other))]), size + reach - 1
        case "divided" if choose.chance(0.5):
            return Term("mod", weighted_sum([(loop, 1)], -(offset % factor)), factor), factor
        case "divided":
            rounding: Operator = "ceildiv" if choose.chance(0.5) else "floordiv"
            return Term(rounding, Input(loop), factor), size // factor + 2
        case "fixed":
            return offset, offset + 1
        case _:
            return Input(loop), size


def _other_input(build: ProgramBuilder, sizes: Sequence[Operand]) -> tuple[Value, AffineMap]:
    """It may be transposed, broadcast, a diagonal or a scalar."""
    choose, loops = build.choose, list(range(len(sizes)))
    if choose.chance(0.1):
        return parts.scalar(build, parts.any_integer(build)), AffineMap(len(sizes), ())
    followed = [loop for loop in loops if not choose.chance(0.25)]
    if choose.chance(0.3):
        followed = choose.shuffled(followed)
    if len(followed) == 1 and choose.chance(0.1):
        followed *= 2
    axes = [_subscript(build, loop, sizes) for loop in followed]
    made = parts.given(build, [size for _, size in axes], parts.any_integer(build))
    return made, AffineMap(len(sizes), tuple(expr for expr, _ in axes))


def _inputs(
    build: ProgramBuilder, x: Value, added: int
) -> tuple[list[Operand], list[Value], list[AffineMap]]:
    """The loops' sizes, and inputs of which `x` is the first. It lacks `added` of the loops."""
    choose, count = build.choose, x.type.rank + added
    loops = choose.shuffled(range(count)) if choose.chance(0.3 + added) else list(range(count))
    known = dict(zip(loops, parts.sizes_of(build, x), strict=False))
    sizes = [known.get(loop) or parts.loop_size(build) for loop in range(count)]
    others = [_other_input(build, sizes) for _ in range(choose.pick((0, 1, 1, 2)))]
    own = AffineMap.projection(count, loops[: x.type.rank])
    return sizes, [x, *(value for value, _ in others)], [own, *(map_ for _, map_ in others)]


def _with_counter(build: ProgramBuilder, elements: Sequence[Value], loops: int) -> list[Value]:
    if loops and build.has(linalg.INDEX) and build.choose.chance(0.2):
        return [*elements, nests.loop_index(build, build.choose.below(loops))]
    return [*elements]


@PRODUCTIONS.op(linalg.GENERIC, is_integer_tensor)
def elementwise(build: ProgramBuilder, x: Value) -> list[Value]:
    choose = build.choose
    sizes, inputs, maps = _inputs(build, x, choose.chance(0.2))
    loops, reads_output, outputs = len(sizes), choose.chance(0.15), []
    for _ in range(1 + choose.chance(0.12)):
        order = choose.shuffled(range(loops)) if choose.chance(0.2) else range(loops)
        make = parts.given if reads_output else parts.blank
        outputs.append(
            make(build, [sizes[n] for n in order], parts.accumulator(build, x.type.element))
        )
        maps.append(AffineMap.projection(loops, order))

    def body(*elements: Value) -> list[Value]:
        given = _with_counter(build, elements[: len(inputs)], loops)
        return [
            parts.mix(build, [*given, *[old] * reads_output], old.type.element)
            for old in elements[len(inputs) :]
        ]

    return [*nests.generic(build, inputs, outputs, maps, body)]


def _split_loops(build: ProgramBuilder, count: int) -> tuple[list[int], list[int]]:
    """Those that a reduction keeps, and at least one that it does not."""
    first = build.choose.below(count)
    reduced = [loop for loop in range(count) if loop == first or build.choose.chance(0.3)]
    return [loop for loop in range(count) if loop not in reduced], reduced


@PRODUCTIONS.idiom(_has_axes)
def reduction(build: ProgramBuilder, x: Value) -> list[Value]:
    choose = build.choose
    sizes, inputs, maps = _inputs(build, x, 0)
    kept, _ = _split_loops(build, len(sizes))
    kept = choose.shuffled(kept) if choose.chance(0.2) else kept
    combiners = [choose.weighted(parts.COMBINERS) for _ in range(1 + choose.chance(0.15))]
    outputs = [
        parts.start(build, [sizes[n] for n in kept], parts.accumulator(build, x.type.element), kind)
        for kind in combiners
    ]

    def body(*elements: Value) -> list[Value]:
        given = _with_counter(build, elements[: len(inputs)], len(sizes))
        return [
            parts.join(build, kind, total, parts.mix(build, given, total.type.element))
            for kind, total in zip(combiners, elements[len(inputs) :], strict=True)
        ]

    maps += [AffineMap.projection(len(sizes), kept)] * len(outputs)
    return [*nests.generic(build, inputs, outputs, maps, body)]


@PRODUCTIONS.idiom(lambda type_: _has_axes(type_) and type_.is_static)
def histogram(build: ProgramBuilder, x: Value) -> Value:
    """A reduction into places that an expression picks, so that no loop is the result's own."""
    rank, combiner = x.type.rank, build.choose.weighted(parts.COMBINERS)
    place, size = _subscript(build, build.choose.below(rank), x.type.shape)
    output = parts.given(build, [size], parts.accumulator(build, x.type.element))

    def body(element: Value, total: Value) -> list[Value]:
        return [build.binary(combiner, total, operands.convert(build, element, total.type.element))]

    maps = [AffineMap.identity(rank), AffineMap(rank, (place,))]
    return nests.generic(build, [x], [output], maps, body, [REDUCTION] * rank)[0]


@PRODUCTIONS.idiom(_has_axes)
def argmax(build: ProgramBuilder, x: Value) -> list[Value]:
    """The greatest element and its place. The lower place wins a tie, so any order will do."""
    rank, axis = x.type.rank, build.choose.below(x.type.rank)
    kept = [loop for loop in range(rank) if loop != axis]
    sizes = [size for loop, size in enumerate(parts.sizes_of(build, x)) if loop != axis]
    best = build.choose.pick((arith.MAXSI, arith.MAXUI))
    outputs = [
        parts.start(build, sizes, *start) for start in ((x.type.element, best), (I32, arith.MINUI))
    ]

    def body(element: Value, most: Value, place: Value) -> list[Value]:
        here = build.op(arith.INDEX_CAST, nests.loop_index(build, axis), to=Type(I32))
        is_greater = build.cmpi("sgt" if best.signed else "ugt", element, most)
        tied = build.select(
            build.cmpi("eq", element, most), build.binary(arith.MINUI, here, place), place
        )
        return [build.binary(best, element, most), build.select(is_greater, here, tied)]

    maps = [AffineMap.identity(rank), *[AffineMap.projection(rank, kept)] * 2]
    return [*nests.generic(build, [x], outputs, maps, body)]


@PRODUCTIONS.op(linalg.INDEX, _has_axes)
def _gather(build: ProgramBuilder, x: Value) -> Value:
    """A body that reads a tensor by itself, at its counters and at one place that data decide."""
    choose, sizes, rank = build.choose, parts.sizes_of(build, x), x.type.rank
    axis = choose.below(rank)
    places = parts.given(build, sizes, parts.any_integer(build))
    output = parts.blank(build, sizes, x.type.element)

    def body(place: Value, _: Value) -> list[Value]:
        at = [nests.loop_index(build, loop) for loop in range(rank)]
        with build.outside_subset():
            step = build.op(arith.INDEX_CASTUI, place, to=Type(INDEX))
            last = build.subi(build.like(sizes[axis], step), 1)
            at[axis] = build.binary(arith.MINUI, build.addi(at[axis], step), last)
        return [build.op(tensor.EXTRACT, x, *at)]

    return nests.generic(
        build, [places], [output], [AffineMap.identity(rank)] * 2, body, [PARALLEL] * rank
    )[0]


@PRODUCTIONS.idiom(is_integer_tensor)
def producer_and_consumer(build: ProgramBuilder, x: Value) -> list[Value]:
    """Two nests that fusion may join. The first one's result is sometimes needed anyway."""
    choose = build.choose
    steps = (elementwise, elementwise, reduction, products.spelt_out_product)

    def step(subject: Value) -> list[Value]:
        chosen = choose.pick(steps)
        if chosen is reduction and not subject.type.rank:
            raise Rejected
        return chosen(build, subject)

    first, *others = step(x)
    return [*step(first), *others, *[first] * choose.chance(0.2)]


@PRODUCTIONS.op(linalg.MAP, is_integer_tensor)
def _map(build: ProgramBuilder, x: Value) -> Value:
    sizes, element = parts.sizes_of(build, x), parts.accumulator(build, x.type.element)
    inputs = [x, *(operands.second_operand(build, x) for _ in range(build.choose.pick((1, 0, 2))))]
    types = [*(Type(value.type.element) for value in inputs), Type(element)]
    body = build.region(types, lambda *each: [parts.mix(build, each[:-1], element)])
    return build.op(linalg.MAP, *inputs, parts.blank(build, sizes, element), regions=(body,))


@PRODUCTIONS.op(linalg.REDUCE, _has_axes)
def _reduce(build: ProgramBuilder, x: Value) -> Value:
    sizes, (kept, reduced) = parts.sizes_of(build, x), _split_loops(build, x.type.rank)
    combiner = build.choose.weighted(parts.COMBINERS)
    element = parts.accumulator(build, x.type.element)
    output = parts.start(build, [sizes[axis] for axis in kept], element, combiner)

    def body(term: Value, total: Value) -> list[Value]:
        return [parts.join(build, combiner, total, operands.convert(build, term, element))]

    region = build.region([Type(x.type.element), Type(element)], body)
    return build.op(linalg.REDUCE, x, output, dimensions=tuple(reduced), regions=(region,))
