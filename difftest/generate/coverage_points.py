"""Coverage points (an op at a width and a shape class), and a way to build each of them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple, cast

from difftest.generate import operands, ratios
from difftest.generate.builder import ProgramBuilder
from difftest.generate.choices import SeededChoices
from difftest.generate.productions import Production
from difftest.generate.registry import PRODUCTION_FOR_OP
from difftest.generate.type_picker import Rejected, TypePicker
from difftest.ir.edit import live_ops
from difftest.ir.ops import LANGUAGE, STRAIGHT_LINE
from difftest.ir.program import Op, Value, walk
from difftest.ir.subset import ELEMENTS, SHAPE_CLASSES, Subset, shape_class
from difftest.ir.types import DYNAMIC, Container, Element, Type

WIDTHS = ("i1", "i2", "i4", "i8", "i16", "i32", "i64", "odd", "f16", "f32", "index")
"""All the other integer widths count as one, `odd`."""
_ANY = "any"
"""A structured op is one point, since its operands are of many widths and shapes."""


class CoveragePoint(NamedTuple):
    op: str
    width: str
    shape: str


@cache
def width_name(element: Element) -> str:
    return str(element) if str(element) in WIDTHS else "odd"


def _class_of(type_: Type) -> tuple[str, str]:
    return width_name(type_.element), shape_class(type_)


def point_of(op: Op) -> CoveragePoint:
    """An op counts at the type of its first operand, unless that is not what it works on."""
    kind = op.kind
    if kind.structured:
        return CoveragePoint(kind.name, _ANY, _ANY)
    fills = kind.uninitialised or (kind.repeats and kind.sizes)
    by_result = kind.selects or kind.inserts or kind.joins or kind.constant or fills
    type_ = op.type if by_result else op.operands[0].type
    return CoveragePoint(op.kind.name, *_class_of(type_))


def new_subject(build: ProgramBuilder, production: Production) -> Value:
    """Of any type that the production takes."""
    choose, types = SeededChoices(build.choose.seed()), build.types
    for _ in range(ratios.SUBJECT_TRIES):
        type_ = types.type(choose, types.shape_class(choose), types.element(choose))
        if production.fits(type_) and types.allows(type_):
            return operands.fresh(build, type_)
    raise Rejected


def _subject_at(build: ProgramBuilder, point: CoveragePoint, production: Production) -> Value:
    if point.width == _ANY:
        return new_subject(build, production)
    element = build.types.element(build.choose, lambda element: width_name(element) == point.width)
    type_ = build.types.type(build.choose, point.shape, element)
    if not (production.fits(type_) and build.types.allows(type_)):
        raise Rejected
    return operands.fresh(build, type_)


def build_point(build: ProgramBuilder, point: CoveragePoint) -> tuple[Value, list[Value]]:
    """Start a program with an op at `point`. Gives the step's subject and its results."""
    production = PRODUCTION_FOR_OP[point.op]
    subject = _subject_at(build, point, production)
    results = production.results(build, subject)
    if point not in map(point_of, walk(live_ops(build.ops, results))):
        raise Rejected
    return subject, results


def _may_fit(point: CoveragePoint) -> bool:
    """A quick look, before building: is there any type at `point` that its production takes?"""
    if point.width == _ANY:
        return point.op in PRODUCTION_FOR_OP
    element = ELEMENTS["i24" if point.width == "odd" else point.width]
    container = "tensor" if point.shape == "dynamic" else point.shape.split("-")[0]
    shapes = {"scalar": (), "vector-0d": (), "vector-1d": (2,), "dynamic": (DYNAMIC, 2)}
    type_ = Type(element, cast(Container, container), shapes.get(point.shape, (2, 2)))
    return bool(PRODUCTION_FOR_OP[point.op].fits(type_))


def _example(point: CoveragePoint, types: TypePicker, max_ops: int) -> Op | None:
    choose = SeededChoices(0)
    for _ in range(ratios.POINT_TRIES if _may_fit(point) else 0):
        build = ProgramBuilder(types, choose, max_ops, structured=point.width == _ANY)
        if build.structured and max_ops == ratios.MAX_OPS:
            build.max_ops = ratios.MAX_STRUCTURED_OPS
        with suppress(Rejected):
            build_point(build, point)
            return next(op for op in walk(build.ops) if point_of(op) == point)
    return None


def each_example(subset: Subset, max_ops: int) -> Iterator[Op]:
    """One op at each feasible point. A point is feasible if a step can be built to hit it."""
    types = TypePicker(subset, SeededChoices(0))
    widths = {width_name(element) for element in types.weights}
    plain = product(
        [op for op in STRAIGHT_LINE if op in subset.ops],
        [width for width in WIDTHS if width in widths],
        [shape for shape in SHAPE_CLASSES if shape in subset.shapes],
    )
    structured = [(op, _ANY, _ANY) for op in LANGUAGE if op in subset.ops - STRAIGHT_LINE.keys()]
    points = (*plain, *structured)
    return filter(None, (_example(CoveragePoint(*names), types, max_ops) for names in points))


@lru_cache(maxsize=16)
def _examples(subset: Subset, max_ops: int) -> tuple[Op, ...]:
    return tuple(each_example(subset, max_ops))


@lru_cache(maxsize=16)
def feasible(subset: Subset, max_ops: int = ratios.MAX_OPS) -> tuple[CoveragePoint, ...]:
    return tuple(map(point_of, _examples(subset, max_ops)))


def feasible_pairs(subset: Subset) -> list[tuple[str, str]]:
    """A producer and a consumer, where one can give a width and shape class that the other takes.

    It is an estimate, from one example of each point.
    """
    gives: dict[str, set[tuple[str, str]]] = {}
    takes: dict[str, set[tuple[str, str]]] = {}
    for op in _examples(subset, ratios.MAX_OPS):
        gives.setdefault(op.kind.name, set()).update(_class_of(v.type) for v in op.results)
        takes.setdefault(op.kind.name, set()).update(_class_of(v.type) for v in op.operands)
    return [(a, b) for a in gives for b in takes if not gives[a].isdisjoint(takes[b])]
