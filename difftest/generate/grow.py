"""Grows a program step by step, from tapes of bytes."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple
from zlib import crc32

from difftest.generate import operands, ratios
from difftest.generate.catalogue import MOVES
from difftest.generate.dice import Dice
from difftest.generate.draft import Draft
from difftest.generate.inputs import search_inputs
from difftest.generate.moves import Move
from difftest.generate.options import Options
from difftest.generate.palette import Palette, Rejected
from difftest.generate.probes import Probes
from difftest.generate.targets import Target, aim, feasible
from difftest.ir.case import Case
from difftest.ir.edit import live_ops
from difftest.ir.ops import LANGUAGE, tensor
from difftest.ir.program import Op, Program, Value
from difftest.ir.types import I8, I16, I32, Type

Step = Callable[[], tuple[Value, list[Value]]]
Menu = dict[str, dict[Move, float]]
"""Moves by group, with their weights."""

_ADAPTERS = (I8, I16, I32)


class Recipe(NamedTuple):
    """All that Hypothesis draws for one case."""

    header: bytes
    """Decides the program's palette and swarm, and seeds its inputs."""
    steps: tuple[bytes, ...]


class Drawn(NamedTuple):
    case: Case
    dropped: int
    """How many candidate input sets were undefined."""


def grow(recipe: Recipe, options: Options, target: Target | None = None) -> Program | None:
    """The first step hits `target`. None if no first step was found."""
    program = _Growth(options, Dice(recipe.header)).run(recipe.steps, target)
    if target or program is None or program.size:
        return program
    # Only constants fitted the types that were drawn, so start at an op that the subset allows.
    targets = feasible(options.subset, options.max_ops)
    ops = [each for each in targets if LANGUAGE[each.op].family != "constant"]
    return grow(recipe, options, Dice(recipe.header[::-1]).pick(ops)) if ops else program


def grow_case(recipe: Recipe, options: Options, target: Target | None = None) -> Drawn | None:
    """None also if too few inputs are defined."""
    program = grow(recipe, options, target)
    if program is None:
        return None
    for tried in dict.fromkeys((_with_bold_flags(program, Dice(recipe.header[::-1])), program)):
        inputs = search_inputs(tried, crc32(recipe.header))
        if inputs.enough:
            return Drawn(Case(tried, inputs.groups), inputs.dropped)
    return None


def _with_bold_flags(program: Program, dice: Dice) -> Program:
    flags = sorted({flag for op in program.ops for flag in op.kind.flags})
    if not (flags and dice.chance(ratios.BOLD_FLAGS)):
        return program
    flag = dice.pick(flags)

    def flagged(op: Op) -> Op:
        wanted = tuple(each for each in op.kind.flags if each == flag or each in op.flags)
        return op.with_attrs(flags=wanted) if wanted else op

    return Program(program.arguments, tuple(map(flagged, program.ops)), program.results)


@lru_cache(maxsize=4096)
def _menu(ops: frozenset[str], type_: Type, adapting: bool) -> Menu:
    types = [type_, *(map(type_.with_element, _ADAPTERS) if adapting else ())]
    menu: Menu = {}
    for move in MOVES:
        if (move.kind is None or move.kind.name in ops) and any(map(move.fits, types)):
            menu.setdefault(move.group, {})[move] = move.weight
    return menu


class _Growth:
    def __init__(self, options: Options, dice: Dice) -> None:
        self.options = options
        self.draft = Draft(Palette(options.subset, dice), dice, options.max_ops)
        self.shape_class = self.draft.palette.shape_class(dice)
        self.draft.folding = dice.chance(ratios.ALL_CONSTANT)
        self.extra_result = dice.chance(ratios.EXTRA_RESULT)
        self.probes = Probes(self.draft, dice.bits(16), dice.weighted(ratios.FLAG_RATES))
        # A group that is left out keeps a trace of weight, for subjects that nothing else fits.
        self.swarm = {
            group: weight * (dice.weighted(ratios.SWARM) or 1e-4)
            for group, weight in ratios.GROUPS.items()
        }
        if self.shape_class in ("tensor", "dynamic") and dice.chance(ratios.TOSA_THEME):
            self.swarm |= ratios.TOSA_GROUPS
            self.draft.palette.favour(_ADAPTERS)

    def run(self, tapes: Sequence[bytes], target: Target | None) -> Program | None:
        draft = self.draft
        for tape in tapes:
            draft.dice = Dice(tape)
            if draft.unused:
                self._try(self._random_step, ratios.TRIES)
            elif not self._start(target):
                return None
            draft.folding = False
            if draft.size == draft.max_ops:
                break
        results = list(draft.unused)
        inner = [value for value in draft.pool if value not in (*draft.arguments, *results)]
        if self.extra_result and inner:
            results.append(draft.dice.pick(inner))
        return draft.finish(results)

    def _start(self, target: Target | None) -> bool:
        if target is None:
            if self._try(self._random_step, ratios.TRIES):
                return True
            # A narrow subset: go straight to something that it allows.
            target = self.draft.dice.pick(feasible(self.options.subset, self.options.max_ops))
        return self._try(partial(aim, self.draft, target), ratios.AIMS, may_collapse=True)

    def _try(self, step: Step, tries: int, *, may_collapse: bool = False) -> bool:
        draft, start = self.draft, len(self.draft.ops)
        for _ in range(tries):
            try:
                with draft.attempt():
                    subject, results = step()
                    if len(draft.ops) == start or subject in results:
                        raise Rejected
                    lucky = draft.dice.chance(ratios.KEEP_COLLAPSED)
                    self.probes.accept(subject, results, may_collapse=may_collapse or lucky)
            except Rejected:
                continue
            # A value of which only the size is taken must still reach a result.
            live = [op for op in live_ops(draft.ops[start:], results) if op.kind is not tensor.DIM]
            used = {operand for op in live for operand in op.operands}
            draft.unused = [v for v in draft.unused if v not in used and v not in results] + results
            draft.pool += [value for value in results if draft.palette.allows(value.type)]
            return True
        return False

    def _subject(self) -> Value:
        draft, dice = self.draft, self.draft.dice
        source = dice.weighted(ratios.SUBJECTS) if draft.pool else "fresh"
        if source == "last":
            return draft.pool[-1]
        if source == "earlier":
            return dice.pick(draft.pool[::-1])
        element = draft.palette.element(dice)
        if draft.pool:
            type_ = draft.pool[-1].type.with_element(element)
        else:
            type_ = draft.palette.type(dice, self.shape_class, element)
        if not draft.palette.allows(type_):
            raise Rejected
        return operands.fresh(draft, type_)

    def _random_step(self) -> tuple[Value, list[Value]]:
        draft, dice = self.draft, self.draft.dice
        subject = adapted = self._subject()
        menu = _menu(self.options.subset.ops, subject.type, dice.chance(ratios.ADAPT))
        groups = {group: weight for group, weight in self.swarm.items() if group in menu}
        if not groups:
            raise Rejected
        move = dice.weighted(menu[dice.weighted(groups)])
        if not move.fits(subject.type):
            fitting = [e for e in _ADAPTERS if move.fits(subject.type.with_element(e))]
            adapted = operands.convert(draft, subject, dice.pick(fitting))
        return subject, move.results(draft, adapted)
