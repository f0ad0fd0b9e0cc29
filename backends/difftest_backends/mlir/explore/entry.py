"""An entry in the table of explored passes, and short ways to write one."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from difftest_backends.mlir.explore.conditions import Condition
from difftest_backends.mlir.explore.scripts import PATTERNS, PREFIX
from difftest_backends.mlir.pipeline import Pass, with_options

Choices = Mapping[str, Sequence[str]]
"""Each option's values, the plainest first. An empty one leaves the option out."""


class Entry(NamedTuple):
    name: str
    on: str
    """A pattern for the start of the name of an op that it works on."""
    options: Choices = MappingProxyType({})
    needs: tuple[Condition, ...] = ()
    makes: str = ""
    """Ops that it may bring in, for later passes to work on."""
    removes: str = "$"
    """A pattern for those that it takes out."""
    weight: float = 1
    """With 0 it is drawn only to take programs to a lower dialect."""
    on_module: bool = False

    def written(self, options: Mapping[str, str]) -> Pass:
        text = self.name if self.on_module else f"func.func({self.name})"
        return with_options(Pass(self.name, text), options)

    def applies(self, ops: frozenset[str]) -> bool:
        return any(re.match(self.on, op) for op in ops)

    def after(self, ops: frozenset[str]) -> frozenset[str]:
        if not self.applies(ops):
            return ops
        return frozenset(op for op in ops if not re.match(self.removes, op)) | {*self.makes.split()}


def choices_of(**values: str) -> Choices:
    """Values are parted by spaces, and `-` leaves the option out."""
    return {name.replace("_", "-"): _values(listed) for name, listed in values.items()}


def _values(listed: str) -> list[str]:
    return ["" if value == "-" else value for value in listed.split()]


def one_of(name: str, on: str, *flags: str) -> list[Entry]:
    """For a test pass that runs another set of patterns for each flag."""
    return [Entry(name, on, {flag: ["true"]}, weight=0.4) for flag in flags]


def step(name: str, on: str, *needs: Condition, makes: str = "", **values: str) -> Entry:
    choices = {option: _values(listed) for option, listed in values.items()}
    return Entry(PREFIX + name, on, choices, needs, makes, on_module=True)


def patterns(on: str, names: str, *needs: Condition, **values: str) -> list[Entry]:
    steps = (PATTERNS.removeprefix(PREFIX) + name for name in names.split())
    return [step(each, on, *needs, **values)._replace(weight=0.4) for each in steps]


def plain(on: str, names: str, *needs: Condition, weight: float = 1) -> list[Entry]:
    return [Entry(name, on, needs=needs, weight=weight) for name in names.split()]
