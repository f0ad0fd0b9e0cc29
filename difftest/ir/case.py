"""A program with its inputs."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from difftest.ir.program import Program
from difftest.ir.sizes import SizeSource, size_sources

Bits = NDArray[np.uint64]
"""One value over many input sets: axis 0 is the set, and each element is zero-extended."""


class Group(NamedTuple):
    """Input sets, or their results, that agree in every run-time size."""

    sets: int
    values: tuple[Bits, ...]

    def take(self, sets: NDArray[np.intp] | list[int]) -> "Group":
        rows = np.asarray(sets, np.intp)
        return Group(len(rows), tuple([value.take(rows, 0) for value in self.values]))


class Case(NamedTuple):
    program: Program
    inputs: tuple[Group, ...]

    @property
    def sets(self) -> int:
        return sum(group.sets for group in self.inputs)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        """How Hypothesis shows it, when a test fails on it."""
        printer.text("Case(")
        printer.pretty(self.program)
        printer.text(f", <{self.sets} input sets>)")

    def only(self, group: int, index: int) -> "Case":
        """This case with one of its input sets."""
        return Case(self.program, (self.inputs[group].take([index]),))


def run_time_sizes(program: Program, group: Group) -> tuple[int, ...]:
    """The value of each of the program's size sources."""
    return read_sizes(size_sources(program), group)


def read_sizes(sources: Iterable[SizeSource], *groups: Group) -> tuple[int, ...]:
    """From the inputs and, for a module, the expected results."""
    values = [value for group in groups for value in group.values]
    return tuple(
        int(values[argument][0]) if axis is None else values[argument].shape[1 + axis]
        for argument, axis in sources
    )


def regroup(program: Program, groups: Iterable[Group]) -> tuple[Group, ...]:
    """Join the groups whose run-time sizes agree."""
    alike: dict[tuple[int, ...], list[Group]] = {}
    for group in groups:
        alike.setdefault(run_time_sizes(program, group), []).append(group)
    return tuple(
        Group(
            sum(part.sets for part in parts),
            tuple(map(np.concatenate, zip(*(part.values for part in parts), strict=True))),
        )
        for parts in alike.values()
    )


def as_signed(bits: int, width: int) -> int:
    """How text spells an integer. Evaluators must not compute with it."""
    return bits - (bits >> (width - 1) << width)
