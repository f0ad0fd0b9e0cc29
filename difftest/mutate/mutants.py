"""Draws a defined case that is a few changes away from one or two given programs."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from difftest.generate.choices import Choices, SeededChoices
from difftest.generate.generator import Drawn
from difftest.generate.type_picker import TypePicker
from difftest.ir.case import Case
from difftest.ir.program import Program
from difftest.ir.subset import Subset
from difftest.mutate import bounds, changes
from difftest.mutate.splice import splice

Change = Callable[[Program, Choices, Subset], Program | None]

_CHANGES: dict[Change, float] = {
    changes.change_widths: 6,
    changes.change_size: 6,
    changes.fix_sizes: 6,
    changes.change_signs: 4,
    changes.change_constant: 4,
    changes.change_op: 3,
    changes.change_shape_class: 2,
    changes.insert_op: 1.5,
    changes.fix_argument: 1.5,
    changes.free_constant: 1,
}
"""Widths and sizes lead, since they keep the pattern that a parent matches, and send it down
other paths."""
_STEPS = {1: 3, 2: 4, 3: 2, 4: 1}
_SPLICE = 0.25
_GUESTS = 6
"""Tried for one splice. Many have no argument like any of the host's values."""
_SHARE = 0.5
"""Of a campaign's programs. The generator makes the rest, and reaches what no seed is near."""
_TRIES = 12
"""For a change that applies, and for a parent whose mutant is within bounds."""
_SEARCHES = 3
"""For inputs. They cost far more than the changes do."""
_LEAST_SETS = 8


class Mutant(NamedTuple):
    drawn: Drawn
    parents: tuple[int, ...]
    """Their positions among those that were given."""


def _is_sound(program: Program | None) -> bool:
    return program is not None and bounds.is_valid(program) and bounds.is_small(program)


def _changed(program: Program, choose: Choices, subset: Subset) -> Program:
    for _ in range(_TRIES):
        new = choose.weighted(_CHANGES)(program, choose, subset)
        if new and new != program and _is_sound(new):
            return new
    return program


def _within(program: Program, choose: Choices, subset: Subset) -> Program | None:
    """A parent may have types that the subset lacks."""
    for _ in range(_TRIES):
        outside = [value.type for value in bounds.values_outside(subset, program)]
        if not outside:
            return program
        lacking = dict.fromkeys(t.element for t in outside if str(t.element) not in subset.elements)
        if lacking:
            types = TypePicker(subset, choose)
            new = changes.with_elements(program, {old: types.element(choose) for old in lacking})
        else:
            change = choose.pick(
                (changes.change_shape_class, changes.change_size, changes.fix_sizes)
            )
            new = change(program, choose, subset)
        if new and _is_sound(new):
            program = new
    return None


def _spliced(
    host: Program, parents: Sequence[Program], choose: Choices, subset: Subset
) -> tuple[Program, tuple[int, ...]]:
    for _ in range(_GUESTS):
        guest = choose.below(len(parents))
        if bounds.has_ops_of(subset, parents[guest]):
            new = splice(host, parents[guest], choose)
            if new and _is_sound(new):
                return new, (guest,)
    return host, ()


def draw_mutant(
    parents: Sequence[Program], random: Random, subset: Subset, max_ops: int = bounds.MOST_OPS
) -> Mutant | None:
    """None if a few tries give nothing new and defined. Every choice comes from `random`."""
    choose, searches = SeededChoices(random.getrandbits(64)), 0
    for _ in range(_TRIES if parents else 0):
        first = choose.below(len(parents))
        program, guests = parents[first], tuple[int, ...]()
        if not bounds.may_be_parent(program, subset, max_ops):
            continue
        steps = choose.weighted(_STEPS)
        for _ in range(steps // 2):
            program = _changed(program, choose, subset)
        if choose.chance(_SPLICE):
            program, guests = _spliced(program, parents, choose, subset)
        for _ in range(steps - steps // 2 - len(guests)):
            program = _changed(program, choose, subset)
        mutant = _within(program, choose, subset)
        if mutant is None or mutant == parents[first] or not 0 < mutant.size <= max_ops:
            continue
        if not (bounds.has_ops_of(subset, mutant) and bounds.has_sure_reductions(mutant)):
            continue
        inputs = bounds.quick_inputs(mutant, choose.seed())
        case = Case(mutant, inputs.groups)
        if inputs.enough or case.sets >= _LEAST_SETS:
            return Mutant(Drawn(case, inputs.dropped, inputs.results), (first, *guests))
        if (searches := searches + 1) == _SEARCHES:
            break
    return None


class Parents(NamedTuple):
    """Programs whose mutants take the place of some generated ones."""

    programs: Sequence[Program]
    names: Sequence[str]

    def draw(
        self, seed: int, index: int, subset: Subset, max_ops: int
    ) -> tuple[Drawn, list[str]] | None:
        """With the names of its parents. None if this program is to come from elsewhere."""
        random = Random(f"{seed}/{index}/seeds")
        if random.random() >= _SHARE:
            return None
        if mutant := draw_mutant(self.programs, random, subset, max_ops):
            named = (self.names[at] for at in mutant.parents)
            return mutant.drawn, list(dict.fromkeys(named))
        return None
