"""Programs: immutable, hashable, straight-line SSA."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from difftest.ir.types import Type

if TYPE_CHECKING:
    from difftest.ir.ops.kind import OpKind

Attrs = tuple[tuple[str, Any], ...]
"""Sorted by name. Each value is an int, a bool, a str, or a tuple of those."""


def attrs(**named: Any) -> Attrs:
    """An op with no flags has no `flags` attribute, so that equal ops compare equal."""
    return tuple(sorted(item for item in named.items() if item != ("flags", ())))


class Value(NamedTuple):
    """Values are numbered from 0 in order of definition, arguments first."""

    id: int
    type: Type


class Op(NamedTuple):
    kind: OpKind
    operands: tuple[Value, ...]
    results: tuple[Value, ...]
    attrs: Attrs = ()

    @property
    def result(self) -> Value:
        return self.results[0]

    @property
    def type(self) -> Type:
        return self.results[0].type

    @property
    def flags(self) -> tuple[str, ...]:
        """Of `nsw`, `nuw` and `exact`, in that order."""
        flags: tuple[str, ...] = self.attr("flags") or ()
        return flags

    def attr(self, name: str) -> Any:
        for key, value in self.attrs:
            if key == name:
                return value
        return None

    def with_attrs(self, **changed: Any) -> Op:
        return self._replace(attrs=attrs(**{**dict(self.attrs), **changed}))


class Program(NamedTuple):
    arguments: tuple[Value, ...]
    ops: tuple[Op, ...]
    results: tuple[Value, ...]

    @property
    def size(self) -> int:
        """The number of ops, constants left out."""
        return sum(not op.kind.constant for op in self.ops)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        """How Hypothesis shows it, when a test fails on it."""
        from difftest.ir.printer import format_program  # That module imports this one.

        printer.text(f'read_program("""\n{format_program(self)}""")')

    def producers(self) -> dict[Value, Op]:
        return {result: op for op in self.ops for result in op.results}

    def values(self) -> list[Value]:
        return [*self.arguments, *(result for op in self.ops for result in op.results)]

    def constants(self) -> dict[Value, tuple[int, ...]]:
        return {op.result: op.attr("value") for op in self.ops if op.kind.constant}
