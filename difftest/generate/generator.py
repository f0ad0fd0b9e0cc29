"""Grows a program step by step, from tapes of bytes."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple
from zlib import crc32

from difftest.generate import operands, ratios
from difftest.generate.builder import ProgramBuilder
from difftest.generate.choices import Choices
from difftest.generate.coverage_points import CoveragePoint, build_point, feasible
from difftest.generate.inputs import search_inputs
from difftest.generate.options import Options
from difftest.generate.productions import Production
from difftest.generate.registry import PRODUCTIONS
from difftest.generate.step_check import StepCheck
from difftest.generate.type_picker import Rejected, TypePicker
from difftest.ir.case import Case
from difftest.ir.edit import live_ops
from difftest.ir.ops import LANGUAGE, tensor
from difftest.ir.program import Op, Program, Value
from difftest.ir.types import I8, I16, I32, Type

Step = Callable[[], tuple[Value, list[Value]]]
Menu = dict[str, dict[Production, float]]
"""Productions by group, with their weights."""

_ADAPTERS = (I8, I16, I32)


class Recipe(NamedTuple):
    """All that Hypothesis draws for one case."""

    header: bytes
    """Decides the program's types and swarm, and seeds its inputs."""
    steps: tuple[bytes, ...]


class Drawn(NamedTuple):
    case: Case
    dropped: int
    """How many candidate input sets were undefined."""


def grow(recipe: Recipe, options: Options, point: CoveragePoint | None = None) -> Program | None:
    """The first step hits `point`. None if no first step was found."""
    program = _Growth(options, Choices(recipe.header)).run(recipe.steps, point)
    if point or program is None or program.size:
        return program
    # Only constants fitted the types that were drawn, so start at an op that the subset allows.
    points = feasible(options.subset, options.max_ops)
    ops = [each for each in points if LANGUAGE[each.op].family != "constant"]
    return grow(recipe, options, Choices(recipe.header[::-1]).pick(ops)) if ops else program


def grow_case(recipe: Recipe, options: Options, point: CoveragePoint | None = None) -> Drawn | None:
    """None also if too few inputs are defined."""
    program = grow(recipe, options, point)
    if program is None:
        return None
    for tried in dict.fromkeys((_with_forced_flag(program, Choices(recipe.header[::-1])), program)):
        inputs = search_inputs(tried, crc32(recipe.header))
        if inputs.enough:
            return Drawn(Case(tried, inputs.groups), inputs.dropped)
    return None


def _with_forced_flag(program: Program, choose: Choices) -> Program:
    flags = sorted({flag for op in program.ops for flag in op.kind.flags})
    if not (flags and choose.chance(ratios.FORCED_FLAGS)):
        return program
    flag = choose.pick(flags)

    def flagged(op: Op) -> Op:
        wanted = tuple(each for each in op.kind.flags if each == flag or each in op.flags)
        return op.with_attrs(flags=wanted) if wanted else op

    return Program(program.arguments, tuple(map(flagged, program.ops)), program.results)


@lru_cache(maxsize=4096)
def _menu(ops: frozenset[str], type_: Type, adapting: bool) -> Menu:
    types = [type_, *(map(type_.with_element, _ADAPTERS) if adapting else ())]
    menu: Menu = {}
    for production in PRODUCTIONS:
        if (production.kind is None or production.kind.name in ops) and any(
            map(production.fits, types)
        ):
            menu.setdefault(production.group, {})[production] = production.weight
    return menu


class _Growth:
    def __init__(self, options: Options, choose: Choices) -> None:
        self.options = options
        self.build = ProgramBuilder(TypePicker(options.subset, choose), choose, options.max_ops)
        self.shape_class = self.build.types.shape_class(choose)
        self.build.constants_only = choose.chance(ratios.ALL_CONSTANT)
        self.extra_result = choose.chance(ratios.EXTRA_RESULT)
        self.check = StepCheck(self.build, choose.bits(16), choose.weighted(ratios.FLAG_RATES))
        # A group that is left out keeps a trace of weight, for subjects that nothing else fits.
        self.swarm = {
            group: weight * (choose.weighted(ratios.SWARM) or 1e-4)
            for group, weight in ratios.GROUPS.items()
        }
        if self.shape_class in ("tensor", "dynamic") and choose.chance(ratios.TOSA_THEME):
            self.swarm |= ratios.TOSA_GROUPS
            self.build.types.favour(_ADAPTERS)

    def run(self, tapes: Sequence[bytes], point: CoveragePoint | None) -> Program | None:
        build = self.build
        for tape in tapes:
            build.choose = Choices(tape)
            if build.unused:
                self._try(self._random_step, ratios.TRIES)
            elif not self._start(point):
                return None
            build.constants_only = False
            if build.size == build.max_ops:
                break
        results = list(build.unused)
        inner = [value for value in build.pool if value not in (*build.arguments, *results)]
        if self.extra_result and inner:
            results.append(build.choose.pick(inner))
        return build.finish(results)

    def _start(self, point: CoveragePoint | None) -> bool:
        if point is None:
            if self._try(self._random_step, ratios.TRIES):
                return True
            # A narrow subset: go straight to something that it allows.
            point = self.build.choose.pick(feasible(self.options.subset, self.options.max_ops))
        return self._try(
            partial(build_point, self.build, point), ratios.POINT_TRIES, may_collapse=True
        )

    def _try(self, step: Step, tries: int, *, may_collapse: bool = False) -> bool:
        build, start = self.build, len(self.build.ops)
        for _ in range(tries):
            try:
                with build.attempt():
                    subject, results = step()
                    if len(build.ops) == start or subject in results:
                        raise Rejected
                    lucky = build.choose.chance(ratios.KEEP_COLLAPSED)
                    self.check.accept(subject, results, may_collapse=may_collapse or lucky)
            except Rejected:
                continue
            # A value of which only the size is taken must still reach a result.
            live = [op for op in live_ops(build.ops[start:], results) if op.kind is not tensor.DIM]
            used = {operand for op in live for operand in op.operands}
            build.unused = [v for v in build.unused if v not in used and v not in results] + results
            build.pool += [value for value in results if build.types.allows(value.type)]
            return True
        return False

    def _subject(self) -> Value:
        build, choose = self.build, self.build.choose
        source = choose.weighted(ratios.SUBJECTS) if build.pool else "fresh"
        if source == "last":
            return build.pool[-1]
        if source == "earlier":
            return choose.pick(build.pool[::-1])
        element = build.types.element(choose)
        if build.pool:
            type_ = build.pool[-1].type.with_element(element)
        else:
            type_ = build.types.type(choose, self.shape_class, element)
        if not build.types.allows(type_):
            raise Rejected
        return operands.fresh(build, type_)

    def _random_step(self) -> tuple[Value, list[Value]]:
        build, choose = self.build, self.build.choose
        subject = adapted = self._subject()
        menu = _menu(self.options.subset.ops, subject.type, choose.chance(ratios.ADAPT))
        groups = {group: weight for group, weight in self.swarm.items() if group in menu}
        if not groups:
            raise Rejected
        production = choose.weighted(menu[choose.weighted(groups)])
        if not production.fits(subject.type):
            fitting = [e for e in _ADAPTERS if production.fits(subject.type.with_element(e))]
            adapted = operands.convert(build, subject, choose.pick(fitting))
        return subject, production.results(build, adapted)
