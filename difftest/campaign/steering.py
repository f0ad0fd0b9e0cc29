"""Steers a guided campaign away from the faults that it keeps meeting.

A repeat costs as much as dozens of clean runs, and hides the rest of its program. So a run that
looks like one is mostly left out. Some always go through, since a new fault may look the same.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from difftest.ir.program import Program
from difftest.triage.fingerprint import Fingerprint
from difftest.triage.op_classes import depends_on_sign, op_class, width_class, working_ops
from difftest.triage.recognise import Pattern

_TOLERATED = 0.01
"""Of the runs that look like a fault, about this share may go on to meet it."""
_LEAST_CHANCE = 0.05
_BY_CHANCE = 2
"""So many repeats say nothing yet."""


class Likeness(NamedTuple):
    """The way in which a run in one cell looks like a known fault."""

    cell: int
    fault: Fingerprint
    has_ops: bool
    has_stage: bool


@dataclass
class Odds:
    """How often each likeness was run, and how often it then was that fault."""

    runs: Counter[Likeness] = field(default_factory=Counter)
    repeats: Counter[Likeness] = field(default_factory=Counter)

    def add(self, other: "Odds") -> None:
        self.runs.update(other.runs)
        self.repeats.update(other.repeats)

    def chances(self) -> dict[Likeness, float]:
        """Of going through, for those that are held back."""
        rates = {like: (n - _BY_CHANCE) / self.runs[like] for like, n in self.repeats.items()}
        return {
            like: max(_LEAST_CHANCE, _TOLERATED / rate)
            for like, rate in rates.items()
            if rate > _TOLERATED
        }


def _op_traits(program: Program) -> frozenset[object]:
    return frozenset((op_class(op), depends_on_sign(op)) for op in working_ops(program))


def traits(program: Program) -> frozenset[object]:
    """The classes of its ops, and of the widths that it loads and stores."""
    ends = (*program.arguments, *program.results)
    return _op_traits(program) | {width_class(value.type.bits) for value in ends}


class Steering:
    """For one batch in one cell."""

    def __init__(
        self, cell: int, patterns: Iterable[Pattern], chances: dict[Likeness, float], random: Random
    ) -> None:
        self._cell, self._chances, self._random = cell, chances, random
        self._triggers: dict[tuple[Fingerprint, str], set[frozenset[object]]] = {}
        for pattern in patterns:
            needs = _op_traits(pattern.program) or traits(pattern.program)
            self._triggers.setdefault((pattern.fingerprint, pattern.culprit.name), set()).add(needs)

    def likenesses(self, held: frozenset[object], stages: Collection[str]) -> set[Likeness]:
        """`held` is a program's `traits`, and `stages` are those of its draw."""
        every = (
            Likeness(self._cell, fault, any(map(held.issuperset, triggers)), stage in stages)
            for (fault, stage), triggers in self._triggers.items()
        )
        return {like for like in every if like.has_ops or like.has_stage}

    def avoids(self, likenesses: Iterable[Likeness]) -> Fingerprint | None:
        """The fault for whose sake a run is left out, if it is."""
        held_back = [like for like in likenesses if like in self._chances]
        worst = min(held_back, key=self._chances.__getitem__, default=None)
        return worst.fault if worst and self._random.random() >= self._chances[worst] else None
