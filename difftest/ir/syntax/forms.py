"""Ops whose `syntax` is CUSTOM. Each has a writer and a reader, side by side in `dialects/`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from textwrap import indent
from typing import TYPE_CHECKING, NamedTuple

from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op, Region, Value

if TYPE_CHECKING:
    from difftest.ir.syntax.ops import OpReader


def commas(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def listed_types(values: Iterable[Value]) -> str:
    return commas(value.type for value in values)


class Writer(NamedTuple):
    name: Callable[[Value], str]
    format_op: Callable[[Op], str]
    callee: Callable[[Region], str]
    """The name under which a called function is printed."""

    def names(self, values: Iterable[Value]) -> str:
        return commas(map(self.name, values))

    def typed(self, values: tuple[Value, ...]) -> str:
        """` %a, %b : i8, i1`, or nothing if there are none."""
        return f" {self.names(values)} : {listed_types(values)}" if values else ""

    def region(self, region: Region, terminator: str, label: bool = False) -> str:
        """`terminator` is the last line, if any. `label` writes the arguments as `^bb0(...)`."""
        arguments = commas(f"{self.name(value)}: {value.type}" for value in region.arguments)
        lines = [*map(self.format_op, region.ops), *[terminator] * bool(terminator)]
        head = f"^bb0({arguments}):\n" * bool(label and arguments)
        return "{\n" + head + "".join(indent(line, "  ") + "\n" for line in lines) + "}"


class Form(NamedTuple):
    write: Callable[[Op, Writer], str]
    """All that follows the op's name."""
    read: Callable[[OpReader], None]
    """Reads the same into the reader's operands, regions and attributes."""
    finish: Callable[[OpReader], None] | None = None
    """Runs after this form and the generic one alike, to take the dictionary's entries."""
    before: Callable[[Op, Writer], str] | None = None
    """Whole lines that the text needs above the op."""


FORMS: dict[OpKind, Form] = {}
