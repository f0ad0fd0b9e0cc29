"""The points of op x width x shape class, and a way to hit each of them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import NamedTuple, cast

from difftest.generate import operands, ratios
from difftest.generate.catalogue import MOVE_FOR_OP
from difftest.generate.dice import Dice
from difftest.generate.draft import Draft
from difftest.generate.palette import Palette, Rejected
from difftest.ir.edit import live_ops
from difftest.ir.ops import LANGUAGE, arith, tensor, tosa, vector
from difftest.ir.program import Op, Value
from difftest.ir.subset import ELEMENTS, SHAPE_CLASSES, Subset, shape_class
from difftest.ir.types import DYNAMIC, Container, Element, Type

WIDTHS = ("i1", "i2", "i4", "i8", "i16", "i32", "i64", "odd", "f16", "f32", "index")
"""All the other integer widths count as one, `odd`."""

_KNOWN_BY_RESULT = frozenset(
    (
        *(arith.SELECT, tosa.SELECT, tensor.EMPTY, tensor.SPLAT, tensor.INSERT_SLICE),
        *(tensor.CONCAT, vector.INSERT, vector.INSERT_STRIDED_SLICE),
    )
)


class Target(NamedTuple):
    op: str
    width: str
    shape: str


def width_name(element: Element) -> str:
    return str(element) if str(element) in WIDTHS else "odd"


def _class_of(type_: Type) -> tuple[str, str]:
    return width_name(type_.element), shape_class(type_)


def target_of(op: Op) -> Target:
    """An op counts at the type of its first operand, unless that is not what it works on."""
    by_result = op.kind in _KNOWN_BY_RESULT or not op.operands
    type_ = op.type if by_result else op.operands[0].type
    return Target(op.kind.name, *_class_of(type_))


def aim(draft: Draft, target: Target) -> tuple[Value, list[Value]]:
    """Start a program with an op at `target`. Gives the step's subject and its results."""
    move, dice = MOVE_FOR_OP[target.op], draft.dice
    element = draft.palette.element(dice, lambda element: width_name(element) == target.width)
    type_ = draft.palette.type(dice, target.shape, element)
    if not (move.fits(type_) and draft.palette.allows(type_)):
        raise Rejected
    subject = operands.fresh(draft, type_)
    results = move.results(draft, subject)
    if target not in map(target_of, live_ops(draft.ops, results)):
        raise Rejected
    return subject, results


def _may_fit(target: Target) -> bool:
    """A quick look, before building: is there any type at `target` that its move takes?"""
    element = ELEMENTS["i24" if target.width == "odd" else target.width]
    container = "tensor" if target.shape == "dynamic" else target.shape.split("-")[0]
    shapes = {"scalar": (), "vector-0d": (), "vector-1d": (2,), "dynamic": (DYNAMIC, 2)}
    type_ = Type(element, cast(Container, container), shapes.get(target.shape, (2, 2)))
    return bool(MOVE_FOR_OP[target.op].fits(type_))


def _example(target: Target, palette: Palette, max_ops: int) -> Op | None:
    dice = Dice(b"")
    for _ in range(ratios.AIMS if _may_fit(target) else 0):
        draft = Draft(palette, dice, max_ops)
        with suppress(Rejected):
            aim(draft, target)
            return next(op for op in draft.ops if target_of(op) == target)
    return None


def each_example(subset: Subset, max_ops: int) -> Iterator[Op]:
    """One op at each feasible target. A target is feasible if a step can be built to hit it."""
    palette = Palette(subset, Dice(b""))
    widths = {width_name(element) for element in palette.weights}
    targets = product(
        [op for op in LANGUAGE if op in subset.ops],
        [width for width in WIDTHS if width in widths],
        [shape for shape in SHAPE_CLASSES if shape in subset.shapes],
    )
    return filter(None, (_example(Target(*names), palette, max_ops) for names in targets))


@lru_cache(maxsize=16)
def _examples(subset: Subset, max_ops: int) -> tuple[Op, ...]:
    return tuple(each_example(subset, max_ops))


@lru_cache(maxsize=16)
def feasible(subset: Subset, max_ops: int = ratios.MAX_OPS) -> tuple[Target, ...]:
    return tuple(map(target_of, _examples(subset, max_ops)))


def feasible_pairs(subset: Subset) -> list[tuple[str, str]]:
    """A producer and a consumer, where one can give a width and shape class that the other takes.

    It is an estimate, from one example of each target.
    """
    gives: dict[str, set[tuple[str, str]]] = {}
    takes: dict[str, set[tuple[str, str]]] = {}
    for op in _examples(subset, ratios.MAX_OPS):
        gives.setdefault(op.kind.name, set()).update(_class_of(v.type) for v in op.results)
        takes.setdefault(op.kind.name, set()).update(_class_of(v.type) for v in op.operands)
    return [(a, b) for a in gives for b in takes if not gives[a].isdisjoint(takes[b])]
