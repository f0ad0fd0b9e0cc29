"""Hunts every chosen fault on every seed, and sums up."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from multiprocessing import get_context
from signal import SIG_IGN, SIGINT, signal
from statistics import median
from typing import NamedTuple

from difftest.selftest.faults import FAULTS
from difftest.selftest.hunt import Budget, Result, hunt

SOON = 50
"""A fault that shows within this many programs is found soon."""


class Summary(NamedTuple):
    """The medians are over the hunts that found their fault, and None if none did."""

    hunts: int
    found: int
    found_soon: int
    most_programs: int | None
    median_programs: float | None
    median_ops: float | None
    blamed_rightly: int
    median_files: float | None


def summarise(results: Sequence[Result]) -> Summary:
    found = [result for result in results if result.found]

    def middle(numbers: list[int]) -> float | None:
        return median(numbers) if numbers else None

    return Summary(
        hunts=len(results),
        found=len(found),
        found_soon=sum(result.programs <= SOON for result in found),
        most_programs=max((result.programs for result in found), default=None),
        median_programs=middle([result.programs for result in found]),
        median_ops=middle([result.ops for result in found if result.ops is not None]),
        blamed_rightly=sum(result.blame_is_right for result in found),
        median_files=middle([len(result.files) for result in found]),
    )


def _hunt_named(task: tuple[Sequence[str], int, Budget]) -> list[Result]:
    names, seed, budget = task
    return hunt([FAULTS[name] for name in names], seed, budget)


def score(
    names: Sequence[str], seeds: Sequence[int], budget: Budget, jobs: int = 1
) -> Iterator[Result]:
    """By seed, then by fault. Only the seconds depend on `jobs`."""
    # Faults on one seed share work, so they are parted only to fill idle processes.
    parts = min(len(names), max(1, jobs // len(seeds)))
    bounds = [len(names) * part // parts for part in range(parts + 1)]
    tasks = [(names[a:b], seed, budget) for seed in seeds for a, b in pairwise(bounds)]
    if min(jobs, len(tasks)) == 1:
        yield from chain.from_iterable(map(_hunt_named, tasks))
        return
    # The pool's exit ends its processes, so Ctrl-C is left to this one.
    with get_context("spawn").Pool(min(jobs, len(tasks)), signal, (SIGINT, SIG_IGN)) as pool:
        yield from chain.from_iterable(pool.imap(_hunt_named, tasks))
