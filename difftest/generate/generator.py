"""Builds a program step by step. A step applies one op or one idiom to a value, its subject."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from difftest.generate import operands, ratios, registry, straight_line
from difftest.generate.builder import ProgramBuilder
from difftest.generate.choices import Choices, SeededChoices
from difftest.generate.coverage_points import CoveragePoint, build_point, feasible, new_subject
from difftest.generate.inputs import search_inputs
from difftest.generate.options import Options
from difftest.generate.productions import Production
from difftest.generate.rows import rows
from difftest.generate.step_check import StepCheck
from difftest.generate.type_picker import Rejected, TypePicker
from difftest.ir.case import Case, Group
from difftest.ir.edit import live_ops
from difftest.ir.ops import LANGUAGE
from difftest.ir.program import Op, Program, Value, uses
from difftest.ir.types import I8, I16, I32, Type

_TOSA_ELEMENTS = (I8, I16, I32)
"""A subject may be cast to one of these, to fit an op that takes only some widths."""


class Drawn(NamedTuple):
    case: Case
    dropped: int
    """How many candidate input sets were undefined."""
    expected: tuple[Group, ...] | None = None
    """The reference's results, if finding the inputs has given them."""


def generate_program(
    choose: Choices, options: Options, point: CoveragePoint | None = None
) -> Program | None:
    """The first step builds `point`. None if these choices lead to no program."""
    program = _Generator(choose, options, point).run()
    if point or program is None or program.size:
        return program
    # Only constants fitted the types that were drawn, so start at an op that the subset allows.
    points = feasible(options.subset, options.max_ops)
    working = [each for each in points if not LANGUAGE[each.op].constant]
    return generate_program(choose, options, choose.pick(working)) if working else program


def generate_case(
    choose: Choices, options: Options, point: CoveragePoint | None = None
) -> Drawn | None:
    """None also if too few inputs are defined."""
    # Drawn first, so that they stay as they are when shrinking shortens the program.
    seed, forces_flag = choose.seed(), choose.chance(ratios.FORCED_FLAGS)
    program = generate_program(choose, options, point)
    if program is None:
        return None
    flagged = _with_forced_flag(program, SeededChoices(seed)) if forces_flag else program
    for tried in dict.fromkeys((flagged, program)):
        inputs = search_inputs(tried, seed)
        if inputs.enough:
            return Drawn(Case(tried, inputs.groups), inputs.dropped, inputs.results)
    return None


def _with_forced_flag(program: Program, choose: Choices) -> Program:
    flags = sorted({flag for op in program.ops for flag in op.kind.flags})
    if not flags:
        return program
    flag = choose.pick(flags)

    def flagged(op: Op) -> Op:
        wanted = tuple(each for each in op.kind.flags if each == flag or each in op.flags)
        return op.with_attrs(flags=wanted) if wanted else op

    return Program(program.arguments, tuple(map(flagged, program.ops)), program.results)


class _Generator:
    """The choices about the whole program come first, and then each step's, with none after.

    Every step has the same layout, so that Hypothesis can delete one and still read the rest.
    """

    def __init__(self, choose: Choices, options: Options, point: CoveragePoint | None) -> None:
        self.choose, self.options, self.point = choose, options, point
        seed = choose.seed()
        self.seeded = SeededChoices(seed)
        self.types = TypePicker(options.subset, choose)
        self.themes = registry.themes(options.subset.ops)
        self.first_steps = self._choose_layouts()
        """What a short program about layout starts with. Empty for any other."""
        self.theme = "linalg" if self.first_steps else self._choose_theme()
        """None for a straight-line program."""
        max_ops = options.max_structured_ops if self.theme else options.max_ops
        self.build = ProgramBuilder(self.types, choose, max_ops, structured=bool(self.theme))
        self.build.constants_only = choose.chance(ratios.ALL_CONSTANT)
        self.extra_result = choose.chance(ratios.EXTRA_RESULT)
        self.check = StepCheck(self.build, seed, choose.weighted(ratios.FLAG_RATES))
        self.shape_class = self.types.shape_class(choose)
        # A group that is left out keeps a trace of weight, for subjects that nothing else fits.
        weights = {
            group: weight * (self.seeded.weighted(ratios.SWARM) or 1e-4)
            for group, weight in ratios.GROUPS.items()
        }
        if self.types.on_matrices:
            weights |= ratios.MATRIX_GROUPS
        elif options.in_opening:
            weights |= ratios.BITCAST_GROUPS
            self.build.most_count = ratios.MOST_COUNT_IN_OPENING
        elif choose.chance(ratios.TOSA_THEME) and self.shape_class in ("tensor", "dynamic"):
            weights |= ratios.TOSA_GROUPS
            self.types.favour(_TOSA_ELEMENTS)
        self.groups = straight_line.groups(options.subset.ops)
        self.group_weights = {group: weights[group] for group in weights if group in self.groups}
        self.first_type: Type | None = self._first_type()
        self.steps_left = max(round(options.max_ops * ratios.STEPS_PER_OP), 1)
        self.next_is_structured = bool(self.theme) and not choose.chance(ratios.PLAIN_FIRST)
        if self.theme:
            self.steps_left = ratios.LAYOUT_STEPS if self.first_steps else ratios.STRUCTURED_STEPS
        self.in_rows = not (point or self.theme) and self._chooses_rows()
        self.failures = 0
        self.omitted: set[Op] = set()

    def _choose_layouts(self) -> dict[Production, float]:
        if self.point or not (self.types.on_matrices and self.options.structured_share):
            return {}
        is_chosen = self.choose.chance(ratios.LAYOUTS)
        return registry.new_layouts(self.options.subset.ops) if is_chosen else {}

    def _choose_theme(self) -> str | None:
        share, point = self.options.structured_share, self.point
        if point:
            return (
                registry.PRODUCTION_FOR_OP[point.op].group
                if LANGUAGE[point.op].structured
                else None
            )
        return self._any_theme() if share and self.choose.chance(share) else None

    def _any_theme(self) -> str | None:
        if self.types.on_matrices and "linalg" in self.themes:
            return "linalg"
        return self.choose.weighted_among(ratios.THEMES, self.themes.__contains__)

    def _chooses_rows(self) -> bool:
        options = self.options
        if not options.rows_share or "scalar" not in options.subset.shapes:
            return False
        return self.choose.chance(options.rows_share / max(1 - options.structured_share, 0.01))

    def _start_with_rows(self) -> bool:
        """Says whether further steps follow. They take over if the subset allows no rows."""
        build = self.build
        build.max_ops, build.constants_only = self.options.max_row_ops, False
        self.in_rows = any(self._attempt(partial(rows, build)) for _ in range(ratios.ROW_TRIES))
        if not self.in_rows:
            build.max_ops = self.options.max_ops
            return True
        self.steps_left = 1
        return build.size < build.max_ops and self.choose.chance(ratios.STEP_AFTER_ROWS)

    def run(self) -> Program | None:
        build = self.build
        if not self.in_rows or self._start_with_rows():
            self.choose.repeat(self._advance)
        if not build.unused:
            return None
        results = list(build.unused)
        inner = [value for value in build.pool if value not in (*build.arguments, *results)]
        if self.extra_result and inner:
            results.append(self.seeded.pick(inner))
        if not self.omitted:
            return build.finish(results)
        # An op that was left out may be the one that overwrote poison or fixed a size.
        program = build.finish(results, self.omitted)
        return program if search_inputs(program, 0).enough else None

    def _advance(self) -> bool:
        """Make one attempt at a step, and say whether another attempt follows."""
        build, point = self.build, self.point
        step = self._structured_step if self.next_is_structured else self._any_step
        if self._attempt(partial(build_point, build, point) if point else step):
            self.point, build.constants_only = None, False
        else:
            self.failures += 1
            if self.failures < (ratios.POINT_TRIES if point else ratios.TRIES):
                return True
            if point:
                return False
        self.failures = 0
        if not build.unused:
            # A narrow subset: go straight to something that it allows.
            self.point = self.choose.pick(feasible(self.options.subset, self.options.max_ops))
            return True
        if self.theme:
            is_due = not (self.next_is_structured or any(op.kind.structured for op in build.ops))
            self.next_is_structured = is_due or self.choose.chance(ratios.FURTHER_STRUCTURED)
            if is_due:
                return True
        # These odds make every number of steps equally likely.
        self.steps_left -= 1
        more = self.choose.chance(self.steps_left / (self.steps_left + 1))
        return more and build.size < build.max_ops

    def _attempt(self, step: Callable[[], tuple[Value, list[Value]]]) -> bool:
        """`step` gives its subject and its results. It is undone unless it is worth keeping."""
        build, start = self.build, len(self.build.ops)
        try:
            with build.attempt():
                subject, results = step()
                if len(build.ops) == start or subject in results:
                    raise Rejected
                self.check.accept(subject, results, may_collapse=self.point is not None)
        except Rejected:
            return False
        live = live_ops(build.ops[start:], results)
        # A value of which only the size is taken must still reach a result.
        used = {operand for op in live if not op.kind.reads_size for operand in uses(op)}
        build.unused = [v for v in build.unused if v not in used and v not in results] + results
        build.pool += [value for value in results if self.types.allows(value.type)]
        # Nearly always true when generating, but false is simpler: shrinking cuts out single ops.
        if not (self.point or self.theme or self.in_rows):
            working = (op for op in live if not op.kind.constant)
            self.omitted.update(op for op in working if not self.choose.chance(ratios.KEEP_OP))
        return True

    def _first_type(self) -> Type:
        return self.types.type(self.choose, self.shape_class, self.types.element(self.choose))

    def _subject(self) -> Value:
        build, choose = self.build, self.choose
        source = choose.weighted(ratios.SUBJECTS)
        if not build.pool:
            type_, self.first_type = self.first_type or self._first_type(), None
        elif source == "last":
            return build.pool[-1]
        elif source == "earlier":
            return choose.pick(build.pool[::-1])
        else:
            type_ = build.pool[-1].type.with_element(self.types.element(choose))
        if not self.types.allows(type_):
            raise Rejected
        return operands.fresh(build, type_)

    def _structured_step(self) -> tuple[Value, list[Value]]:
        """A step that follows another works on its result, so that the two can fuse."""
        build, choose = self.build, self.choose
        if build.unused and choose.chance(ratios.OTHER_THEME):
            self.theme = self._any_theme()
        productions = self.themes[str(self.theme)]
        if not build.unused:
            first = choose.weighted(self.first_steps or productions)
            subject = new_subject(build, first)
            return subject, first.results(build, subject)
        subject = build.unused[-1]
        production = choose.weighted_among(productions, lambda each: each.fits(subject.type))
        if production is None:
            raise Rejected
        return subject, production.results(build, subject)

    def _any_step(self) -> tuple[Value, list[Value]]:
        build, choose = self.build, self.choose
        subject = self._subject()
        types = [subject.type]
        if choose.chance(ratios.ADAPT):
            types += map(subject.type.with_element, _TOSA_ELEMENTS)

        def fits(production: Production) -> bool:
            return any(map(production.fits, types))

        group = choose.weighted_among(self.group_weights, lambda g: any(map(fits, self.groups[g])))
        production = choose.weighted_among(self.groups[group], fits) if group else None
        if production is None:
            raise Rejected
        if production.fits(subject.type):
            return subject, production.results(build, subject)
        element = choose.pick(list(filter(production.fits, types))).element
        return subject, production.results(build, operands.convert(build, subject, element))
