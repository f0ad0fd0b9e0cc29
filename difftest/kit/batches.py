"""Compiles many programs at once, and pins a failure on the programs that caused it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeVar

from difftest.engine.backend import BatchError, Fault

Item = TypeVar("Item")
Result = TypeVar("Result")
Key = TypeVar("Key", bound=Hashable)


class Stopped(NamedTuple):
    """A compile that gave nothing for any of its programs."""

    fault: Fault
    suspects: Collection[int] = ()
    """The places in the batch that the compiler's messages point at."""


def compile_batch(
    items: Sequence[Item],
    together: Callable[[Sequence[Item]], Sequence[Result | Fault] | Stopped],
    *,
    halves: bool = False,
) -> list[Result | Fault]:
    """A result for each item. After a stop the suspects go alone, and the rest together again.

    That takes fewer compiles than the engine's halving, to which this leaves the batch, by
    raising BatchError, if no suspect fails alone. With `halves` it halves the items itself, so
    that the batch's other compiles are not lost, and raises only if no item fails alone.
    """
    outcome = together(items) if items else []
    if not isinstance(outcome, Stopped):
        return list(outcome)
    if len(items) == 1:
        return [outcome.fault]
    alone = {at: compile_batch([items[at]], together)[0] for at in outcome.suspects}
    rest = [item for at, item in enumerate(items) if at not in alone]
    if any(isinstance(one, Fault) and one.kind == outcome.fault.kind for one in alone.values()):
        later = compile_batch(rest, together, halves=halves)
    else:
        parts = (rest[: len(rest) // 2], rest[len(rest) // 2 :]) if halves else ()
        later = [one for part in parts for one in compile_batch(part, together, halves=True)]
        if not any(isinstance(one, Fault) for one in later):
            raise BatchError(outcome.fault)
    each = iter(later)
    return [alone[at] if at in alone else next(each) for at in range(len(items))]


def in_groups(
    items: Sequence[Item],
    keys: Iterable[Key],
    together: Callable[[Key, Sequence[Item]], Iterable[Result]],
) -> list[Result]:
    """A result for each item, in order. Only those with equal keys, such as flags, go together."""
    places: dict[Key, list[int]] = defaultdict(list)
    for at, key in enumerate(keys):
        places[key].append(at)
    results: dict[int, Result] = {}
    for key, group in places.items():
        results.update(zip(group, together(key, [items[at] for at in group]), strict=True))
    return [results[at] for at in range(len(items))]


def place_of_line(texts: Iterable[str], line: int) -> int:
    """Which of the joined texts holds a line. Lines count from 1, and the last text has no end."""
    ends = list(accumulate(text.count("\n") for text in texts))
    return bisect_right(ends[:-1], line - 1)
