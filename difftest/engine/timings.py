"""Learns from a cell's healthy compiles how long the next may take before it looks like a hang."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from difftest.engine.cells import Cell

_REMEMBERED = 16
_FIRST_GUESS, _ENOUGH_PROGRAMS = 0.025, 24
"""The least seconds to expect of a program, until a cell has run so many."""
_MARGIN = 4
_HEAVY_PROGRAM = 20
"""A batch shows only the mean, and one program can cost this many times as much."""
_SLACK_ALONE, _SLACK_IN_BATCH = 1.0, 2.0
"""Seconds for a driver to start, and for a busy host."""


class _History(NamedTuple):
    programs: int = 0
    each: tuple[float, ...] = ()
    """The seconds for one program in each of the last compiles."""

    @property
    def cost(self) -> float:
        return max((*self.each, _FIRST_GUESS * (self.programs < _ENOUGH_PROGRAMS)))


class Timings:
    def __init__(self, by_cell: Mapping[str, _History] = {}) -> None:
        self._by_cell = dict(by_cell)

    def _history(self, cell: Cell | str) -> _History:
        return self._by_cell.get(str(cell), _History())

    def record(self, cells: Sequence[Cell], seconds: float) -> None:
        """`cells` has an entry for each program of the compile."""
        each = seconds / (len(cells) + cells[0].backend.overhead)
        for name, programs in Counter(map(str, cells)).items():
            past = self._history(name)
            recent = (*past.each, each)[-_REMEMBERED:]
            self._by_cell[name] = _History(past.programs + programs, recent)

    def limit(self, cells: Sequence[Cell]) -> float:
        costs = [self._history(cell).cost for cell in cells]
        expected = sum(costs) + cells[0].backend.overhead * max(costs)
        slack = _SLACK_ALONE if len(cells) == 1 else _SLACK_IN_BATCH
        return round(slack + _MARGIN * expected + _HEAVY_PROGRAM * max(costs), 1)

    def joined(self, newer: "Timings") -> "Timings":
        return Timings(self._by_cell | newer._by_cell)

    def as_if(self, cell: Cell, twin: Cell) -> "Timings":
        """With a cell's history under its twin's name too."""
        return Timings(self._by_cell | {str(twin): self._history(cell)})
