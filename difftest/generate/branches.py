"""Productions for branches and calls."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from difftest.generate import bodies, operands
from difftest.generate.builder import ProgramBuilder
from difftest.generate.counting import run_time_index
from difftest.generate.productions import Productions, is_integer, is_static_integer
from difftest.generate.type_picker import Rejected
from difftest.ir.affine import AffineMap, Input, Term
from difftest.ir.ops import affine, arith, func, scf
from difftest.ir.ops.kind import OpKind, types_of
from difftest.ir.program import Value
from difftest.ir.types import I1, scalar

PRODUCTIONS = Productions("control")

Arm = Callable[[], Iterable[Value]]


def either(
    kind: OpKind, build: ProgramBuilder, x: Value, then: Arm, otherwise: Arm
) -> tuple[Value, ...]:
    """An `scf.if` on a test of `x` where that is a scalar, or an `affine.if` on an index."""
    choose, named = build.choose, dict[str, Any]()
    if kind is affine.IF:
        first, limit = Input(0), choose.between(1, 12)
        tests = (
            Term("+", first, -limit),
            Term("+", Term("*", first, -2), limit),
            Term("mod", first, 3),
        )
        chosen = tuple(choose.shuffled(tests)[: choose.pick((1, 1, 2))])
        equalities = tuple(test.operator == "mod" for test in chosen)
        condition = run_time_index(build, 15)
        named = {"map": AffineMap(0, chosen, 1), "equalities": equalities}
    elif x.type.is_scalar and choose.chance(0.9):
        condition = build.cmpi(choose.pick(arith.PREDICATES), x, operands.second_operand(build, x))
    else:
        condition = build.argument(scalar(I1))
    regions = build.region((), then), build.region((), otherwise)
    return build.multiple(kind, condition, regions=regions, **named)


def _arm(build: ProgramBuilder, x: Value) -> list[Value]:
    """It may only pass on a value from outside, which canonicalisers turn into a select."""
    if build.choose.chance(0.25):
        return [build.choose.pick((x, operands.second_operand(build, x)))]
    return [bodies.compute(build, [x], x.type.element)]


def _branch(kind: OpKind, build: ProgramBuilder, x: Value) -> Value:
    def nested() -> Iterable[Value]:
        return either(scf.IF, build, x, arm, arm)

    def computed() -> list[Value]:
        return [bodies.compute(build, [x], x.type.element)]

    arm = partial(_arm, build, x)
    nests = build.has(scf.IF) and build.choose.chance(0.2)
    return either(kind, build, x, *build.choose.shuffled((computed, nested if nests else arm)))[0]


@PRODUCTIONS.idiom(lambda type_: is_integer(type_) and type_.is_scalar and type_.bits > 1)
def guarded_division(build: ProgramBuilder, x: Value) -> Value:
    """Only the branch keeps it defined, so no pass may hoist it."""
    divisor = operands.fresh(build, x.type)
    kind = build.choose.pick((arith.DIVUI, arith.REMUI, arith.DIVSI, arith.CEILDIVUI))
    safe = build.cmpi("sgt" if kind.signed else "ne", divisor, 0)
    regions = (
        build.region((), lambda: [build.binary(kind, x, divisor)]),
        build.region((), partial(_arm, build, x)),
    )
    return build.op(scf.IF, safe, regions=regions)


@PRODUCTIONS.op(scf.INDEX_SWITCH, is_static_integer)
def _switch(build: ProgramBuilder, x: Value) -> Value:
    choose = build.choose
    cases = tuple(choose.shuffled((0, 1, 2, 3, 5))[: choose.between(1, 3)])
    which = run_time_index(build, max(cases) + 1)
    regions = tuple(build.region((), partial(_arm, build, x)) for _ in range(1 + len(cases)))
    return build.op(scf.INDEX_SWITCH, which, regions=regions, cases=cases)


@PRODUCTIONS.op(func.CALL, is_static_integer)
def _call(build: ProgramBuilder, x: Value) -> Value:
    """The function may be called twice, with other arguments, so that no one call describes it."""
    choose = build.choose
    given = [x, operands.second_operand(build, x)][: choose.between(1, 2)]

    def callee(*arguments: Value) -> list[Value]:
        return [bodies.compute(build, arguments, x.type.element)]

    before = build.size
    body = build.region(types_of(given), callee, isolated=True)
    if build.size == before:
        raise Rejected
    made = build.op(func.CALL, *given, regions=(body,))
    if not choose.chance(0.4):
        return made
    again = build.region(types_of(given), lambda *new: build.inline(body, new), isolated=True)
    return build.op(func.CALL, *[*given[1:], made], regions=(again,))


for _kind in (scf.IF, affine.IF):
    PRODUCTIONS.op(_kind, is_static_integer)(partial(_branch, _kind))
