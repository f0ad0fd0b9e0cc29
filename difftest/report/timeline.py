"""Findings over time, as the points of step charts."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from itertools import accumulate
from typing import NamedTuple

from difftest.report.digest import Digest
from difftest.report.wording import duration


class Discovery(NamedTuple):
    x: float
    y: float
    """Percentages of the plot, from its left and its top."""
    label: str


class Chart(NamedTuple):
    title: str
    steps: list[Discovery]
    total: int
    first: str
    last: str


def _chart(
    title: str, times: Sequence[float], start: float, end: float, name: Callable[[float], str]
) -> Chart:
    at = dict(sorted(Counter(times).items()))
    steps = [
        Discovery(
            round(100 * (time - start) / (end - start), 2),
            round(100 * (1 - so_far / len(times)), 2),
            f"{name(time)}: {at[time]} more, {so_far} in all",
        )
        for time, so_far in zip(at, accumulate(at.values()), strict=True)
    ]
    return Chart(title, steps, len(times), name(start), name(end))


def _day(ordinal: float) -> str:
    return date.fromordinal(max(int(ordinal), 1)).isoformat()


def charts(digest: Digest) -> Iterator[Chart]:
    if days := [fault.found.toordinal() for fault in digest.faults if fault.found]:
        yield _chart("Faults filed, by date", days, min(days) - 1, max(days), _day)
    met = [[s["seconds"] for s in fault.sightings if s.get("seconds")] for fault in digest.faults]
    if firsts := [min(seconds) for seconds in met if seconds]:
        end = max(*firsts, *(run.data["seconds"] for run in digest.runs))
        yield _chart("Faults met, by time into the campaign", firsts, 0, end, duration)
