"""Trip counts, and the two ways to write a counted loop."""

from collections.abc import Callable, Iterable, Sequence

from difftest.generate import operands, ratios
from difftest.generate.builder import ProgramBuilder
from difftest.generate.choices import Choices
from difftest.generate.constraints import Constraint
from difftest.generate.type_picker import Rejected
from difftest.ir.affine import AffineExpr, AffineMap, Input, Term
from difftest.ir.ops import affine, arith, scf
from difftest.ir.ops.kind import Named, OpKind, types_of
from difftest.ir.program import Value
from difftest.ir.types import INDEX, scalar

Turn = Callable[..., Iterable[Value]]
"""From the counter and the carried values, the next carried values."""


def trip_count(choose: Choices) -> int:
    if choose.chance(ratios.LONG_LOOP):
        return choose.pick(ratios.LONG_TRIP_COUNTS)
    return choose.weighted(ratios.TRIP_COUNTS)


def run_time_index(build: ProgramBuilder, most: int) -> Value:
    """From 0 to `most`: an argument, for which the inputs take care, or a bounded integer."""
    integers = [v for v in build.pool if v.type.is_scalar and v.type.element.kind == "int"]
    if integers and build.has(arith.INDEX_CASTUI) and build.choose.chance(0.3):
        bounded = operands.guard(build, build.choose.pick(integers), Constraint(below=most + 1))
        return build.op(arith.INDEX_CASTUI, bounded, to=scalar(INDEX))
    with build.outside_subset():
        return build.argument(scalar(INDEX))


def _bound(bound: int | Value, is_symbol: bool) -> tuple[AffineMap, tuple[Value, ...]]:
    if isinstance(bound, int):
        return AffineMap(0, (bound,)), ()
    return AffineMap(1 - is_symbol, (Input(0),), int(is_symbol)), (bound,)


def counted_loop(
    kind: OpKind,
    build: ProgramBuilder,
    bounds: tuple[int | Value, int | Value, int],
    start: Sequence[Value],
    turn: Turn,
) -> tuple[Value, ...]:
    """An `scf.for` or an `affine.for`, from its lower bound, upper bound and step."""
    body = build.region((scalar(INDEX), *types_of(start)), turn)
    if kind is scf.FOR:
        given = [build.index(bound) if isinstance(bound, int) else bound for bound in bounds]
        return build.multiple(kind, *given, *start, regions=(body,))
    outside = not build.in_region  # What the function itself defines is a symbol.
    (lower, first), (upper, second) = (
        _bound(bound, outside or bound in build.arguments) for bound in bounds[:2]
    )
    named: Named = {"lower": lower, "upper": upper, "step": bounds[2]}
    return build.multiple(kind, *first, *second, *start, regions=(body,), **named)


def bounds_within(build: ProgramBuilder, extent: int) -> tuple[int | Value, int | Value, int]:
    """Bounds that keep the counter below `extent`. The range may be empty, or leave a tail."""
    choose = build.choose
    lower: int | Value = min(choose.pick((0, 0, 0, 0, 1, 2)), extent)
    upper: int | Value = max(extent - choose.pick((0, 0, 0, 0, 1, 2)), 0)
    if choose.chance(ratios.RUN_TIME_TRIPS) and not build.constants_only:
        upper = run_time_index(build, extent)
        if choose.chance(0.3):
            lower = run_time_index(build, extent)
    return lower, upper, choose.pick((1, 1, 1, 1, 1, 2, 2, 3))


def subscript(choose: Choices, extent: int) -> AffineExpr:
    """Of one counter that is below `extent`, a position that is below it too."""
    counter = Input(0)
    forms: tuple[AffineExpr, ...] = (
        Term("+", Term("*", counter, -1), extent - 1),
        Term("floordiv", counter, 2),
        Term("ceildiv", counter, 3),
        Term("mod", Term("+", counter, choose.between(1, 3)), extent),
        Term("mod", Term("*", counter, choose.between(2, 3)), extent),
        Term("mod", Term("+", counter, -2), extent),
    )
    return choose.pick(forms)


def position(
    build: ProgramBuilder, counter: Value, extent: int, kind: OpKind | None = None
) -> Value:
    """The counter, or the affine op `kind` of it, which stays below `extent`."""
    choose = build.choose
    if kind is None:
        kinds = list(filter(build.has, (affine.APPLY, affine.APPLY, affine.MIN, affine.MAX)))
        if not (kinds and choose.chance(0.25)):
            return counter
        kind = choose.pick(kinds)
    if extent < 1:
        raise Rejected
    results: tuple[AffineExpr, ...] = (subscript(choose, extent),)
    if kind is not affine.APPLY:
        step, edge = (1, extent - 1) if kind is affine.MIN else (-1, 0)
        results = (Term("+", Input(0), step * choose.between(1, 3)), edge)
    return build.op(kind, counter, map=AffineMap(1, results))
