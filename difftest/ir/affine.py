"""Affine maps as data. The reference and the passes each evaluate them in their own way."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

Operator = Literal["+", "*", "floordiv", "ceildiv", "mod"]


class Input(NamedTuple):
    """A map's input by its position. The symbols come after the dimensions."""

    position: int


class Term(NamedTuple):
    """Except in a sum, `right` is a constant. A divisor is positive."""

    operator: Operator
    left: AffineExpr
    right: AffineExpr


AffineExpr = int | Input | Term


def inputs_of(expr: AffineExpr) -> Iterator[int]:
    if isinstance(expr, Input):
        yield expr.position
    elif isinstance(expr, Term):
        yield from inputs_of(expr.left)
        yield from inputs_of(expr.right)


def format_expr(expr: AffineExpr, names: Sequence[str]) -> str:
    if isinstance(expr, Input):
        return names[expr.position]
    if isinstance(expr, int):
        return str(expr)
    left, right = format_expr(expr.left, names), format_expr(expr.right, names)
    if isinstance(expr.left, Term) and expr.left.operator == "+" != expr.operator:
        left = f"({left})"
    if isinstance(expr.right, Term) and expr.right.operator == "+":
        right = f"({right})"
    return f"{left} {expr.operator} {right}"


class AffineMap(NamedTuple):
    dimensions: int
    results: tuple[AffineExpr, ...]
    symbols: int = 0

    @staticmethod
    def projection(dimensions: int, kept: Iterable[int]) -> AffineMap:
        return AffineMap(dimensions, tuple(map(Input, kept)))

    @staticmethod
    def identity(dimensions: int) -> AffineMap:
        return AffineMap.projection(dimensions, range(dimensions))

    @property
    def picks(self) -> tuple[int, ...] | None:
        """The input that each result is, if they are all plain inputs and distinct."""
        plain = [result.position for result in self.results if isinstance(result, Input)]
        return tuple(plain) if len(set(plain)) == len(self.results) else None

    @property
    def input_names(self) -> list[str]:
        return [f"d{n}" for n in range(self.dimensions)] + [f"s{n}" for n in range(self.symbols)]

    @property
    def header(self) -> str:
        names = self.input_names
        symbols = f"[{', '.join(names[self.dimensions :])}]" * bool(self.symbols)
        return f"({', '.join(names[: self.dimensions])}){symbols}"

    def __str__(self) -> str:
        results = ", ".join(format_expr(result, self.input_names) for result in self.results)
        return f"affine_map<{self.header} -> ({results})>"


def weighted_sum(terms: Iterable[tuple[int, int]], constant: int = 0) -> AffineExpr:
    """From each input's position and factor, in the form that MLIR prints."""
    parts: list[AffineExpr] = [
        Input(position) if factor == 1 else Term("*", Input(position), factor)
        for position, factor in terms
    ]
    total, *rest = [*parts, constant] if constant or not parts else parts
    for part in rest:
        total = Term("+", total, part)
    return total


def renumbered(expr: AffineExpr, places: Mapping[int, int]) -> AffineExpr:
    """With each input at its new position. One that has none becomes 0, and is folded away."""
    if isinstance(expr, int):
        return expr
    if isinstance(expr, Input):
        return Input(places[expr.position]) if expr.position in places else 0
    left, right = renumbered(expr.left, places), renumbered(expr.right, places)
    if expr.operator == "+" and 0 in (left, right):
        return right if left == 0 else left
    return 0 if left == 0 else Term(expr.operator, left, right)


class Nest(NamedTuple):
    """Loops, and for each operand a map from a point of the loops to one of its elements."""

    maps: tuple[AffineMap, ...]
    iterators: tuple[str, ...]
    """For each loop, `parallel` or `reduction`."""
    outputs: int
    """How many of the last operands are where the results start from."""
