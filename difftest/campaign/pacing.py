"""Decides which programs and cells the next batch has.

Cells that take the same language share a stream of programs, and streams get equal time. Healthy
cells move through theirs in step. A cell that stalls is left behind: it follows at its own pace, in
batches that run aside, until it has been healthy for long enough.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from math import ceil

from difftest.campaign.plan import Plan
from difftest.campaign.work import Batch, Report

_FIRST_BATCH = 6
"""Under a time limit, before the cost of a program is known. It can be seconds."""
_GROWTH = 3
"""A few programs say little of the cost."""
_FAIR_SLICE_SECONDS = 4.0
_LARGEST_FAIR_BATCH = 512
_SMALL_BATCH = 16
"""For cells that have just stalled, since a hang costs a batch a run of each program."""
_PROBATION, _PROBATION_GROWTH, _MOST_STRIKES = 32, 4, 4
"""The programs that a cell must get through before it is back in step, and their growth."""
_HEALTHY = ("ok", "mismatch", "unsupported")


@dataclass
class Cursor:
    """Where one cell stands in its stream."""

    backend: str
    stream: int = 0
    position: int = 0
    unrun: list[int] = field(default_factory=list)
    """Programs before `position` that it was given, and has yet to give a verdict on."""
    behind: bool = False
    stalled_since: float | None = None
    """Unless it has finished a batch after that."""
    strikes: int = 0
    healthy_run: int = 0


@dataclass
class _Cost:
    """Of the batches that one set of cells has had."""

    programs: int = 0
    seconds: float = 0.0
    in_flight: int = 0

    @property
    def each(self) -> float:
        return self.seconds / self.programs if self.programs else 0.0

    @property
    def turn(self) -> float:
        """The set for which this is least goes next."""
        return self.seconds + self.in_flight * _FAIR_SLICE_SECONDS


class Pacing:
    def __init__(self, plan: Plan, cursors: Sequence[Cursor]) -> None:
        """There is a cursor for each cell."""
        self.plan, self._indexes = plan, plan.stream.indexes
        self._fair = plan.schedule == "fair"
        self.cursors = cursors
        self._costs: defaultdict[tuple[int, ...], _Cost] = defaultdict(_Cost)

    def front(self, stream: int) -> int:
        """How many of its programs have been given to at least one cell."""
        return max(cursor.position for cursor in self.cursors if cursor.stream == stream)

    @property
    def share_behind(self) -> float:
        return sum(c.behind for c in self.cursors) / len(self.cursors)

    def next(
        self, seconds_left: float, slots: int, aside: bool = False, held: Collection[str] = ()
    ) -> Batch | None:
        """None if no program is left, or none would finish in time. `held` backends get none."""
        ready = [n for n, cursor in enumerate(self.cursors) if cursor.backend not in held]
        in_step = [n for n in ready if not self.cursors[n].behind]
        groups: dict[object, list[int]] = {}
        for n in [n for n in ready if n not in in_step] if aside else in_step:
            cursor = self.cursors[n]
            key = n if self._fair else cursor.backend if aside else cursor.stream
            groups.setdefault(key, []).append(n)
        # A cell that is behind does not overtake the others.
        led = {self.cursors[n].stream for n in in_step if aside and not self._fair}
        choices = (self._hindmost(group, led) for group in groups.values())
        timely = [c for c in choices if c and self._costs[c[0]].each < seconds_left]
        if not timely:
            return None
        cells, owed = min(timely, key=lambda choice: (self._costs[choice[0]].turn, choice[1][0]))
        return self._hand_out(cells, owed[: self._size(cells, seconds_left, slots, aside)], aside)

    def _hindmost(
        self, group: list[int], led: set[int]
    ) -> tuple[tuple[int, ...], Sequence[int]] | None:
        """The cells that lag most, and the programs that would bring them level with the next."""
        cursors = {number: self.cursors[number] for number in group}
        if unrun := next((cursor.unrun for cursor in cursors.values() if cursor.unrun), None):
            return tuple(n for n, cursor in cursors.items() if cursor.unrun == unrun), unrun
        stream = cursors[group[0]].stream
        end = self.front(stream) if stream in led else len(self._indexes)
        start, *ahead = sorted({cursor.position for cursor in cursors.values()})
        cells = tuple(n for n, cursor in cursors.items() if cursor.position == start)
        owed = self._indexes[start : min([end, *ahead])]
        return (cells, owed) if owed else None

    def _hand_out(self, cells: tuple[int, ...], indexes: Sequence[int], aside: bool) -> Batch:
        first = self.cursors[cells[0]]
        fresh = not first.unrun and first.position == self.front(first.stream)
        for cursor in (self.cursors[number] for number in cells):
            if cursor.unrun:
                cursor.unrun = cursor.unrun[len(indexes) :]
            else:
                cursor.position += len(indexes)
        self._costs[cells].in_flight += 1
        return Batch(indexes, cells, aside, fresh)

    def _size(self, cells: tuple[int, ...], seconds_left: float, slots: int, aside: bool) -> int:
        batch, cost, total = self.plan.rig.batch, self._costs[cells], len(self._indexes)
        if aside:
            batch = min(batch, max(_SMALL_BATCH, min(self.cursors[n].healthy_run for n in cells)))
        if self._fair:
            turn = min(_FAIR_SLICE_SECONDS, seconds_left / len(self.cursors))
            most = batch if aside else _LARGEST_FAIR_BATCH
            return max(1, min(int(turn / cost.each), most)) if cost.each else min(batch, 4)
        # Equal batches, in a number that the runners share evenly.
        size = ceil(total / (ceil(total / (batch * slots)) * slots))
        if self.plan.seconds is None:
            return size
        # Every stream should get a turn.
        seconds_left /= max(1, len({cursor.stream for cursor in self.cursors}) / slots)
        affordable = 0.6 * seconds_left / cost.each if cost.each else seconds_left / 5
        return max(1, min(size, int(affordable), max(_FIRST_BATCH, _GROWTH * cost.programs)))

    def finish(self, batch: Batch, report: Report, now: float) -> None:
        cost = self._costs[batch.cells]
        cost.in_flight -= 1
        cost.seconds += report.seconds
        cost.programs += len(batch.indexes) if report.tally else 0
        verdicts = report.tally.verdicts if report.tally else ()
        troubled = report.stalled | {cell for cell, kind in verdicts if kind not in _HEALTHY}
        for number in batch.cells:
            cursor, unrun = self.cursors[number], report.unrun.get(number, [])
            cursor.unrun = sorted([*cursor.unrun, *unrun])
            if len(unrun) < len(batch.indexes) and not report.unfinished:
                cursor.stalled_since = None
            if number in report.stalled and not cursor.behind:
                cursor.behind, cursor.stalled_since, cursor.healthy_run = True, now, 0
            elif batch.aside and number in troubled:
                cursor.strikes, cursor.healthy_run = min(cursor.strikes + 1, _MOST_STRIKES), 0
            elif batch.aside:
                cursor.healthy_run += len(batch.indexes) - len(unrun)
                if cursor.healthy_run >= _PROBATION * _PROBATION_GROWTH**cursor.strikes:
                    cursor.behind = False

    def skip_ahead(self, backend: str) -> None:
        """After a stop. In an endless stream, making up for it would only hold the others back."""
        if self.plan.stream.programs is None and not self._fair:
            for cursor in (cursor for cursor in self.cursors if cursor.backend == backend):
                cursor.position, cursor.unrun = self.front(cursor.stream), []
