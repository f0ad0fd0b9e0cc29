"""Programs: immutable, hashable SSA, in which an op may hold regions of further ops."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from difftest.ir.types import Type

if TYPE_CHECKING:
    from difftest.ir.ops.kind import OpKind

Attrs = tuple[tuple[str, Any], ...]
"""Sorted by name. Each value is hashable: an int, a bool, a str, an affine map or a tuple."""


def attrs(**named: Any) -> Attrs:
    """An op with no flags has no `flags` attribute, so that equal ops compare equal."""
    if named.get("flags") == ():
        del named["flags"]
    return tuple(sorted(named.items()))


class Value(NamedTuple):
    """Values are numbered from 0 in order of definition, arguments first.

    An op's regions come before its results. In a kernel with regions, numbers are only distinct.
    """

    id: int
    type: Type


type_of: Callable[[Value], Type] = attrgetter("type")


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
        flags: tuple[str, ...] = (self.attrs and self.attr("flags")) or ()
        return flags

    @property
    def regions(self) -> tuple[Region, ...]:
        """They are kept among the attributes, so that a signature sees them."""
        regions: tuple[Region, ...] = self.attr("regions") if self.kind.regions else ()
        return regions

    def attr(self, name: str) -> Any:
        for key, value in self.attrs:
            if key == name:
                return value
        return None

    def with_attrs(self, **changed: Any) -> Op:
        return Op(*self[:3], attrs(**dict(self.attrs) | changed))

    def with_kind(self, kind: OpKind) -> Op:
        """It keeps only the flags that `kind` has."""
        flags = tuple(flag for flag in self.flags if flag in kind.flags)
        return self._replace(kind=kind).with_attrs(flags=flags)


class Region(NamedTuple):
    """One block. Its ops may use any value that is defined before the op that holds it."""

    arguments: tuple[Value, ...]
    ops: tuple[Op, ...]
    results: tuple[Value, ...]
    """The operands of its terminator, such as `scf.yield`."""


def walk(ops: Iterable[Op]) -> Iterator[Op]:
    """Every op at any depth, each before those that it holds."""
    every: list[Op] = []
    for op in ops:
        every.append(op)
        if op.kind.regions:
            for region in op.regions:
                every += walk(region.ops)
    return iter(every)


def captured(region: Region) -> list[Value]:
    """The values from outside that it uses, in order of first use."""
    inside = set(region.arguments)
    used: list[Value] = []
    for op in region.ops:
        inside.update(op.results)
        used += uses(op)
    return [value for value in dict.fromkeys((*used, *region.results)) if value not in inside]


def uses(op: Op) -> tuple[Value, ...]:
    """Its operands, and then what its regions capture."""
    if not op.kind.regions:
        return op.operands
    return (*op.operands, *[value for region in op.regions for value in captured(region)])


class Program(NamedTuple):
    arguments: tuple[Value, ...]
    ops: tuple[Op, ...]
    results: tuple[Value, ...]

    @property
    def size(self) -> int:
        """The number of ops, with those in regions and without constants."""
        return sum(not op.kind.constant for op in walk(self.ops))

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        """How Hypothesis shows it, when a test fails on it."""
        from difftest.ir.printer import format_program  # That module imports this one.

        printer.text(f'read_program("""\n{format_program(self)}""")')

    def op_at(self, index: int) -> Op:
        """In the order of `walk`."""
        return next(islice(walk(self.ops), index, None))

    def producers(self) -> dict[Value, Op]:
        return {result: op for op in walk(self.ops) for result in op.results}

    def values(self) -> list[Value]:
        """Those outside any region."""
        return [*self.arguments, *(result for op in self.ops for result in op.results)]

    def constants(self) -> dict[Value, tuple[int, ...]]:
        return {op.result: op.attr("value") for op in walk(self.ops) if op.kind.constant}
