"""Scalar, vector, tensor and memref types. Equal types are one object, so they compare fast."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from math import prod
from typing import Any, Literal, NamedTuple
from weakref import WeakValueDictionary

DYNAMIC = -1
"""In a shape, a size known only at run time. In a position list, one that an operand gives."""

Container = Literal["scalar", "vector", "tensor", "memref", "shape"]
"""`shape` is TOSA's list of sizes, which holds `index` elements."""


class Element(NamedTuple):
    """Floats and `index` are carried as bits."""

    kind: Literal["int", "float", "index"]
    bits: int

    def __str__(self) -> str:
        return "index" if self.kind == "index" else f"{self.kind[0]}{self.bits}"


@lru_cache(maxsize=256)
def integer(bits: int) -> Element:
    return Element("int", bits)


I1, I8, I16, I32, I64 = map(integer, (1, 8, 16, 32, 64))
F16, F32, INDEX = Element("float", 16), Element("float", 32), Element("index", 64)


class Strided(NamedTuple):
    """Where a view's elements lie in its buffer. None is a number known only at run time."""

    strides: tuple[int | None, ...]
    offset: int | None = 0

    def __str__(self) -> str:
        offset, *strides = ("?" if n is None else str(n) for n in (self.offset, *self.strides))
        return f"strided<[{', '.join(strides)}]{f', offset: {offset}' * (self.offset != 0)}>"


class Type:
    """All that follows from its parts is worked out once."""

    __slots__ = (
        *("__weakref__", "_text", "bits", "container", "count", "element"),
        *("is_scalar", "is_static", "layout", "rank", "shape"),
    )

    element: Element
    container: Container
    shape: tuple[int, ...]
    layout: Strided | None
    """None unless it is a memref that is not plain row-major."""
    bits: int
    rank: int
    is_scalar: bool
    is_static: bool
    count: int
    """The number of elements, with each dynamic size taken as 1."""
    _text: str

    def __new__(
        cls,
        element: Element,
        container: Container = "scalar",
        shape: tuple[int, ...] = (),
        layout: Strided | None = None,
    ) -> Type:
        return _intern(element, container, shape, layout)

    def __reduce__(self) -> tuple[Any, ...]:
        return Type, (self.element, self.container, self.shape, self.layout)

    def __repr__(self) -> str:
        self._text = self._text or self._spelt()
        return self._text

    def _spelt(self) -> str:
        if self.container == "scalar":
            return str(self.element)
        if self.container == "shape":
            return f"!tosa.shape<{self.shape[0]}>"
        layout = f", {self.layout}" if self.layout else ""
        sizes = "".join("?x" if size == DYNAMIC else f"{size}x" for size in self.shape)
        return f"{self.container}<{sizes}{self.element}{layout}>"

    def with_element(self, element: Element) -> Type:
        return _intern(element, self.container, self.shape, self.layout)

    def with_bits(self, bits: int) -> Type:
        return _intern(integer(bits), self.container, self.shape, self.layout)

    def with_shape(self, shape: Iterable[int]) -> Type:
        return _intern(self.element, self.container, tuple(shape), None)


_interned: WeakValueDictionary[tuple[object, ...], Type] = WeakValueDictionary()


@lru_cache(maxsize=2**13)
def _intern(
    element: Element, container: Container, shape: tuple[int, ...], layout: Strided | None
) -> Type:
    """The cache keeps recent types alive, and the table finds any other that still is."""
    key = (element, container, shape, layout)
    made = _interned.get(key)
    if made is None:
        made = object.__new__(Type)
        made.element, made.container, made.shape, made.layout = key
        made.bits, made.rank, made.count = element.bits, len(shape), abs(prod(shape))
        made.is_scalar, made.is_static, made._text = container == "scalar", DYNAMIC not in shape, ""
        _interned[key] = made
    return made


@lru_cache(maxsize=256)
def scalar(element: Element) -> Type:
    return Type(element)


def vector(shape: Iterable[int], element: Element) -> Type:
    return Type(element, "vector", tuple(shape))


def tensor(shape: Iterable[int], element: Element) -> Type:
    return Type(element, "tensor", tuple(shape))


def memref(shape: Iterable[int], element: Element, layout: Strided | None = None) -> Type:
    return Type(element, "memref", tuple(shape), layout)


ADDRESS = scalar(I32)
"""The type of work-item ids, sizes and addresses in kernels."""
