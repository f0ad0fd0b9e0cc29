"""Lets a worker skip a tool's run that it has just made.

Reduction and blame put one text through the same steps many times. Other work may repeat a run to
see whether the result changes, so it never gets an earlier one.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Result = TypeVar("Result")

_MOST_RUNS = 32

_results: dict[Hashable, Any] = {}
_is_on = False


def with_memo(function: Callable[..., Result], *arguments: Any) -> Result:
    global _is_on
    _is_on = True
    try:
        return function(*arguments)
    finally:
        _is_on = False


def recalled(key: Hashable, run: Callable[[], Result]) -> Result:
    """What `run` gives. Within `with_memo`, it may be what an earlier one gave for this key."""
    if not _is_on:
        return run()
    result: Result = _results.pop(key) if key in _results else run()
    _results[key] = result
    if len(_results) > _MOST_RUNS:
        del _results[next(iter(_results))]
    return result
