"""Chooses types from a subset of the language."""

from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from math import gcd, prod

from difftest.generate import ratios
from difftest.generate.choices import Choices
from difftest.ir.subset import ELEMENTS, Subset, is_ragged, shape_class
from difftest.ir.types import DYNAMIC, Element, Type, scalar, tensor, vector

_MATRIX_CLASSES = ("tensor", "vector-nd")


class Rejected(Exception):
    """This step cannot be made, or is not worth keeping."""


@lru_cache(maxsize=64)
def _element_weights(names: frozenset[str], mostly_odd: bool) -> dict[Element, float]:
    listed, factor = {**ratios.ELEMENTS, **ratios.ODD_ELEMENTS}, ratios.MOSTLY_ODD**mostly_odd
    odd = ratios.ODD_ELEMENTS | {n: ratios.OTHER_ELEMENT for n in ELEMENTS if n not in listed}
    weights = ratios.ELEMENTS | {name: factor * weight for name, weight in odd.items()}
    return {ELEMENTS[name]: weight for name, weight in weights.items() if name in names}


def _filling_bytes(type_: Type) -> Type:
    """The first axis grows, so that rows may still start inside a byte."""
    first, *others = type_.shape
    step = 8 // gcd(8, prod(others) * type_.bits)
    return type_.with_shape([first + -first % step, *others])


class TypePicker:
    """The types of one program. It favours a few element types, so that values can meet."""

    def __init__(self, subset: Subset, choose: Choices) -> None:
        self.subset = subset
        self.weights = _element_weights(subset.elements, subset.mostly_odd)
        self.favourites = [choose.weighted(self.weights) for _ in range(ratios.FAVOURITE_ELEMENTS)]
        has_matrices = subset.tiled and not subset.shapes.isdisjoint(_MATRIX_CLASSES)
        self.on_matrices = has_matrices and choose.chance(ratios.MATRIX_THEME)
        if self.on_matrices and choose.chance(ratios.PACKED_MATRICES):
            packed = choose.weighted_among(self.weights, lambda element: element.bits in (2, 4))
            self.favourites = [packed] if packed else self.favourites

    def favour(self, elements: Iterable[Element]) -> None:
        self.favourites = [element for element in elements if element in self.weights]

    def allows(self, type_: Type) -> bool:
        return (
            type_.element in self.weights
            and shape_class(type_) in self.subset.shapes
            and not (self.subset.whole_bytes and is_ragged(type_))
        )

    def element(self, choose: Choices, fits: Callable[[Element], bool] = bool) -> Element:
        favourites = [element for element in self.favourites if fits(element)]
        if favourites and not choose.chance(ratios.OTHER_THAN_FAVOURITE):
            return choose.pick(favourites)
        element = choose.weighted_among(self.weights, fits)
        if element is None:
            raise Rejected
        return element

    def shape_class(self, choose: Choices) -> str:
        weights = _among(ratios.SHAPE_CLASSES, self.subset.shapes)
        return choose.weighted(_among(weights, _MATRIX_CLASSES) if self.on_matrices else weights)

    def type(self, choose: Choices, class_: str, element: Element) -> Type:
        """The result may still be outside the subset: a lone i4 cannot fill whole bytes."""
        type_ = _draw_type(choose, class_, element)
        if self.on_matrices and class_ in _MATRIX_CLASSES and type_.rank < 3:
            type_ = type_.with_shape([choose.weighted(ratios.MATRIX_SIZES) for _ in range(2)])
        if self.subset.whole_bytes and is_ragged(type_) and type_.is_static and type_.rank:
            return _filling_bytes(type_)
        return type_


def _among(weights: dict[str, int], names: Collection[str]) -> dict[str, int]:
    return {name: weight for name, weight in weights.items() if name in names}


def row_length(choose: Choices) -> int:
    count = choose.weighted(ratios.ROW_LENGTHS)
    return choose.between(1, ratios.USUAL_COUNT) if choose.chance(ratios.ANY_ROW_LENGTH) else count


def shape(choose: Choices, rank: int, most: int = ratios.USUAL_COUNT) -> list[int]:
    if rank == 1:
        return [min(row_length(choose), most)]
    sizes = [choose.weighted(ratios.SIZES) for _ in range(rank)]
    while prod(sizes) > most:
        sizes[sizes.index(max(sizes))] //= 2
    return sizes


def dynamic_shape(choose: Choices) -> list[int]:
    rank = max(choose.weighted(ratios.RANKS), 1)
    sizes = shape(choose, rank, ratios.DYNAMIC_COUNT)
    sizes[choose.below(rank)] = DYNAMIC
    if choose.chance(ratios.SECOND_DYNAMIC):
        sizes[choose.below(rank)] = DYNAMIC
    return sizes


def _draw_type(choose: Choices, class_: str, element: Element) -> Type:
    match class_:
        case "scalar":
            return scalar(element)
        case "vector-0d":
            return vector((), element)
        case "vector-1d":
            return vector(shape(choose, 1), element)
        case "vector-nd":
            return vector(shape(choose, max(choose.weighted(ratios.RANKS), 2)), element)
        case "tensor":
            return tensor(shape(choose, choose.weighted(ratios.RANKS)), element)
        case _:
            return tensor(dynamic_shape(choose), element)
