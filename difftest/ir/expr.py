"""Symbolic 32-bit arithmetic for sizes and addresses. What is known folds to a plain int."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

_WORD = 2**32
_MEANING: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a % _WORD // b,
    "%": lambda a, b: a % _WORD % b,
    "min": min,
    "max": max,
    "<": lambda a, b: int(a % _WORD < b),
    "and": operator.and_,
}


@dataclass(frozen=True, slots=True)
class Expr:
    """An operator on two sizes, or a leaf: `size` (its number), `value` (a kernel's value) or,
    while a program is outlined, `late` (a program's value, and the most that it can be).

    Division, remainder and `<` are unsigned; `<` and `and` give conditions.
    """

    operator: str
    left: Any
    right: Any = None

    def __add__(self, other: Size) -> Size:
        return combine("+", self, other)

    def __sub__(self, other: Size) -> Size:
        return combine("-", self, other)

    def __rsub__(self, other: Size) -> Size:
        return combine("-", other, self)

    def __mul__(self, other: Size) -> Size:
        return combine("*", self, other)

    def __floordiv__(self, other: Size) -> Size:
        return combine("/", self, other)

    def __rfloordiv__(self, other: Size) -> Size:
        return combine("/", other, self)

    def __mod__(self, other: Size) -> Size:
        return combine("%", self, other)

    def __rmod__(self, other: Size) -> Size:
        return combine("%", other, self)

    __radd__ = __add__
    __rmul__ = __mul__

    def __str__(self) -> str:
        if self.operator == "size":
            return f"size{self.left}"
        if self.operator.isalpha():
            return f"{self.operator}({self.left}, {self.right})"
        return f"({self.left} {self.operator} {self.right})"


Size = int | Expr


def combine(name: str, left: Size, right: Size) -> Size:
    if isinstance(right, int):
        if isinstance(left, int):
            return _MEANING[name](left, right)
        if (name, right) in {("+", 0), ("-", 0), ("*", 1), ("/", 1), ("and", 1)}:
            return left
        if (name, right) in {("*", 0), ("%", 1), ("and", 0)}:
            return 0
    elif isinstance(left, int):
        if (name, left) in {("+", 0), ("and", 1)}:
            return right
        if (name, left) == ("and", 0):
            return 0
    return Expr(name, left, right)


def product(sizes: Iterable[Size]) -> Size:
    return reduce(operator.mul, sizes, 1)


def ceil_div(size: Size, divisor: int) -> Size:
    return (size + (divisor - 1)) // divisor


def evaluate(size: Size, sizes: Sequence[int]) -> int:
    """The host's value of `size`, given the module's run-time sizes."""
    if isinstance(size, int):
        return size
    if size.operator == "size":
        return sizes[int(size.left)]
    return _MEANING[size.operator](evaluate(size.left, sizes), evaluate(size.right, sizes))
