"""Decides which programs and cells the next batch has."""

from math import ceil

from difftest.campaign.plan import Plan

_FIRST_BATCH = 6
"""Under a time limit, before the cost of a program is known. It can be seconds."""
_GROWTH = 3
"""A batch that the limit cuts short is lost whole, and a few programs say little of the cost."""
_FAIR_SLICE_SECONDS = 4.0
_LARGEST_FAIR_BATCH = 512


class Track:
    """Some cells that meet the stream's programs together, in order."""

    def __init__(self, cells: range, indexes: range) -> None:
        self.cells, self.indexes = cells, indexes
        self.handed_out = self.done = 0
        self.seconds = 0.0
        self.in_flight = 0

    @property
    def left(self) -> int:
        return len(self.indexes) - self.handed_out

    @property
    def seconds_each(self) -> float | None:
        return self.seconds / self.done if self.done else None


class Pacing:
    def __init__(self, plan: Plan, cells: int) -> None:
        self.plan, self.fair = plan, plan.schedule == "fair"
        groups = [range(n, n + 1) for n in range(cells)] if self.fair else [range(cells)]
        self.tracks = [Track(group, plan.stream.indexes) for group in groups]

    @property
    def programs(self) -> int:
        """How many have met at least one cell."""
        return max(track.done for track in self.tracks)

    def next(self, seconds_left: float, slots: int) -> tuple[Track, range] | None:
        """None if no program is left, or none would finish in time."""
        tracks = [t for t in self.tracks if t.left and (t.seconds_each or 0) < seconds_left]
        if not tracks:
            return None
        track = min(
            tracks, key=lambda t: (t.seconds + t.in_flight * _FAIR_SLICE_SECONDS, t.handed_out)
        )
        size = self._size(track, seconds_left, slots)
        indexes = track.indexes[track.handed_out : track.handed_out + size]
        track.handed_out += len(indexes)
        track.in_flight += 1
        return track, indexes

    def _size(self, track: Track, seconds_left: float, slots: int) -> int:
        batch, each = self.plan.rig.batch, track.seconds_each
        if self.fair:
            turn = min(_FAIR_SLICE_SECONDS, seconds_left / len(self.tracks))
            return max(1, min(int(turn / each), _LARGEST_FAIR_BATCH)) if each else min(batch, 4)
        # Equal batches, in a number that the lanes share evenly.
        size = ceil(len(track.indexes) / (ceil(len(track.indexes) / (batch * slots)) * slots))
        if self.plan.seconds is None:
            return size
        affordable = 0.6 * seconds_left / each if each else seconds_left / 5
        return max(1, min(size, int(affordable), max(_FIRST_BATCH, _GROWTH * track.done)))

    def finish(self, track: Track, programs: int, seconds: float) -> None:
        track.in_flight -= 1
        track.done += programs
        track.seconds += seconds
