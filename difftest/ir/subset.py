"""A part of the language: what the user asks the generator for, or what a backend takes."""

from collections.abc import Collection
from dataclasses import dataclass

from difftest.ir.features import Feature
from difftest.ir.limits import MAX_BITS
from difftest.ir.ops import LANGUAGE, STRAIGHT_LINE
from difftest.ir.types import F16, F32, INDEX, Type, integer

_INTEGERS = [integer(bits) for bits in range(1, MAX_BITS + 1)]
ELEMENTS = {str(element): element for element in (*_INTEGERS, F16, F32, INDEX)}
SHAPE_CLASSES = ("scalar", "vector-0d", "vector-1d", "vector-nd", "tensor", "dynamic")


def shape_class(type_: Type) -> str:
    if type_.container == "vector":
        return SHAPE_CLASSES[1 + min(type_.rank, 2)]
    if type_.is_scalar:
        return "scalar"
    return "tensor" if type_.is_static else "dynamic"


def is_ragged(type_: Type) -> bool:
    return type_.bits in (2, 4) and not (type_.is_static and type_.count * type_.bits % 8 == 0)


@dataclass(frozen=True)
class Subset:
    """Ops, element types and shape classes, each by name.

    The constants, indices and conditions that an op cannot do without are always allowed.
    By default it is the straight-line language.
    """

    ops: frozenset[str] = frozenset(STRAIGHT_LINE)
    elements: frozenset[str] = frozenset(ELEMENTS)
    shapes: frozenset[str] = frozenset(SHAPE_CLASSES)
    whole_bytes: bool = False
    """Whether a value of 2 or 4 bits must have a static shape that fills whole bytes."""
    mostly_structured: bool = False
    """Whether straight-line programs are of little use, and should be few."""
    mostly_odd: bool = False
    """Whether widths that no machine has should be common, and structured programs few."""
    tiled: bool = False
    """Whether the compiler cuts values into tiles, so that some must be larger than one."""

    @staticmethod
    def with_features(features: Collection[Feature]) -> "Subset":
        if "regions" not in features:
            return Subset()
        on_memory = {name for name, kind in LANGUAGE.items() if kind.needs_memory}
        return Subset(frozenset(LANGUAGE.keys() - (() if "memory" in features else on_memory)))

    @property
    def is_straight_line(self) -> bool:
        return self.ops <= STRAIGHT_LINE.keys()

    def allows(self, type_: Type) -> bool:
        return (
            str(type_.element) in self.elements
            and shape_class(type_) in self.shapes
            and not (self.whole_bytes and is_ragged(type_))
        )

    def __and__(self, other: "Subset") -> "Subset":
        return Subset(
            self.ops & other.ops,
            self.elements & other.elements,
            self.shapes & other.shapes,
            self.whole_bytes or other.whole_bytes,
            self.mostly_structured or other.mostly_structured,
            self.mostly_odd or other.mostly_odd,
            self.tiled or other.tiled,
        )

    def __or__(self, other: "Subset") -> "Subset":
        return Subset(
            self.ops | other.ops,
            self.elements | other.elements,
            self.shapes | other.shapes,
            self.whole_bytes and other.whole_bytes,
            self.mostly_structured and other.mostly_structured,
            self.mostly_odd and other.mostly_odd,
            self.tiled and other.tiled,
        )


EVERYTHING = Subset(frozenset(LANGUAGE))
