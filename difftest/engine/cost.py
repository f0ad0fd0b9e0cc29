"""Splits CPU time between the compilers under test and everything else."""

import resource
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass
class Cost:
    """CPU seconds."""

    total: float = 0.0
    compiling: float = 0.0

    def add(self, other: "Cost") -> None:
        self.total += other.total
        self.compiling += other.compiling

    def since(self, earlier: "Cost") -> "Cost":
        return Cost(self.total - earlier.total, self.compiling - earlier.compiling)


_own = Cost()
in_workers = Cost()
"""What this process's workers have reported."""


def _cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def spent() -> Cost:
    """So far, by this process, the tools it has run and its workers."""
    return Cost(_cpu_seconds() + in_workers.total, _own.compiling + in_workers.compiling)


@contextmanager
def compiling() -> Iterator[None]:
    """A backend wraps each call into the compiler under test with this."""
    start = _cpu_seconds()
    try:
        yield
    finally:
        _own.compiling += _cpu_seconds() - start
