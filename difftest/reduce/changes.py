"""Names what an edit does, so that the same edit can be told on a program that has since changed.

An edit that lost the fault once will probably lose it again, and two that each kept it will
probably keep it together.
"""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from difftest.ir.case import Case
from difftest.ir.program import Program, walk
from difftest.reduce.editing import every_value

Facets = dict[str, Counter[Hashable]]


class Change(NamedTuple):
    """Edits with the same `facet` and `old` are other ways to simplify one thing."""

    facet: str
    old: frozenset[Hashable] = frozenset()
    new: frozenset[Hashable] = frozenset()


def facets_of(program: Program) -> Facets:
    """A change in one often brings changes in those after it."""
    ops, types = list(walk(program.ops)), {value.type for value in every_value(program)}
    return {
        "ops": Counter(op.kind.name for op in ops),
        "shapes": Counter({(type_.container, type_.shape) for type_ in types}),
        "elements": Counter({type_.element for type_ in types}),
        "attributes": Counter(
            (op.kind.name, *item) for op in ops for item in op.attrs if item[0] != "regions"
        ),
    }


def program_change(old: Facets, new: Facets) -> Change | None:
    """None if only the way in which the ops feed each other differs."""
    for facet in old:
        if old[facet] != new[facet]:
            gone, come = old[facet] - new[facet], new[facet] - old[facet]
            return Change(facet, frozenset(gone.items()), frozenset(come.items()))
    return None


def input_change(old: Case, new: Case) -> Change:
    before, after = (
        {(at, value.tobytes()) for at, value in enumerate(case.inputs[0].values)}
        for case in (old, new)
    )
    return Change("inputs", frozenset(before - after), frozenset(after - before))
