"""`linalg.generic`, and the linalg ops that have a body or only spread elements about."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

from difftest.ir.affine import AffineMap, Nest
from difftest.ir.ops import nests, rebuild
from difftest.ir.ops.kind import (
    CUSTOM,
    Named,
    OpKind,
    Types,
    require,
    require_container,
    require_same_element,
)
from difftest.ir.ops.nests import nest_for
from difftest.ir.program import Op
from difftest.ir.types import INDEX as INDEX_ELEMENT
from difftest.ir.types import Type


def declare(
    name: str, nest: Callable[[Types, Named], Nest], arity: int, *attributes: str, **traits: Any
) -> OpKind:
    """`nest` also checks what is particular to the op."""

    def signature(operands: Types, _: Type | None, named: Named) -> Types:
        loops = nest(operands, named)
        results = nests.require_tensor_nest(operands, loops)
        if traits.get("regions"):
            for loop in nests.open_points(nests.scalar_body(named, operands, results))[1]:
                require(loop < len(loops.iterators), f"linalg.index: there is no loop {loop}")
        return results

    traits |= {"attributes": attributes, "structured": True, "nest": nest}
    return OpKind(f"linalg.{name}", CUSTOM, signature, arity, **traits)


def _generic(_: Types, named: Named) -> Nest:
    outputs = sum(len(body.results) for body in named["regions"])
    return Nest(named["indexing_maps"], named["iterator_types"], outputs)


def _index(_: Types, __: Type | None, named: Named) -> Types:
    require(named["dim"] >= 0, f"there is no loop {named['dim']}")
    return (Type(INDEX_ELEMENT),)


def _map(operands: Types, _: Named) -> Nest:
    require_container("tensor", *operands)
    require(len({type_.shape for type_ in operands}) == 1, "the operands' shapes differ")
    return nest_for([AffineMap.identity(operands[-1].rank)] * len(operands))


def _without(axes: tuple[int, ...], whole: Type, part: Type) -> AffineMap:
    require_container("tensor", whole, part)
    require(sorted({*axes} & {*range(whole.rank)}) == sorted(axes), f"{whole} has no axes {axes}")
    kept = [axis for axis in range(whole.rank) if axis not in axes]
    fits = part.shape == tuple(whole.shape[axis] for axis in kept)
    require(fits, f"{whole} without the dimensions {list(axes)} is not the shape of {part}")
    return AffineMap.projection(whole.rank, kept)


def _reduce(operands: Types, named: Named) -> Nest:
    count, axes = len(operands) // 2, named["dimensions"]
    require(len(operands) == 2 * count, "it needs an `outs` tensor for each input")
    require(list(axes) == sorted(axes), "the dimensions must be in order")
    require(len({type_.shape for type_ in operands[:count]}) == 1, "the inputs' shapes differ")
    kept = [_without(axes, *pair) for pair in zip(operands, operands[count:], strict=False)]
    return nest_for([AffineMap.identity(operands[0].rank)] * count + kept, count)


def _fill(operands: Types, _: Named) -> Nest:
    value, output = operands
    require(value is Type(output.element), f"{value} is not the element of {output}")
    return nest_for([AffineMap(output.rank, ()), AffineMap.identity(output.rank)])


def _transpose(operands: Types, named: Named) -> Nest:
    (source, output), order = operands, named["permutation"]
    require_container("tensor", source)
    require_same_element(source, output)
    require(sorted(order) == list(range(source.rank)), "that is no permutation of the axes")
    fits = output.shape == tuple(source.shape[axis] for axis in order)
    require(fits, f"that permutation of {source} is not {output}")
    inverse = AffineMap.projection(source.rank, map(order.index, range(source.rank)))
    return nest_for([inverse, AffineMap.identity(source.rank)])


def _broadcast(operands: Types, named: Named) -> Nest:
    source, output = operands
    require_same_element(source, output)
    kept = _without(named["dimensions"], output, source)
    return nest_for([kept, AffineMap.identity(output.rank)])


def _rebuild_dimensions(op: Op, wanted: Type) -> tuple[Op, Type]:
    """The first choice of the larger operand's axes that leaves the smaller one's shape."""
    part, whole = sorted((op.operands[0].type, op.operands[-1].type), key=lambda t: t.rank)
    choices = [op.attr("dimensions"), *combinations(range(whole.rank), whole.rank - part.rank)]
    for axes in choices:
        left = tuple(size for axis, size in enumerate(whole.shape) if axis not in axes)
        if left == part.shape and len(axes) == whole.rank - part.rank:
            return op.with_attrs(dimensions=axes), wanted
    return op, wanted


_WITH_BODY: dict[str, Any] = {"variadic": True, "regions": True}

GENERIC = declare(
    "generic",
    _generic,
    1,
    "indexing_maps",
    "iterator_types",
    rebuild=nests.rebuild_maps,
    **_WITH_BODY,
)
"""Operands: the inputs, and then an `outs` tensor for each value that the body yields."""
MAP = declare("map", _map, 1, **_WITH_BODY)
REDUCE = declare("reduce", _reduce, 2, "dimensions", rebuild=_rebuild_dimensions, **_WITH_BODY)
FILL = declare("fill", _fill, 2)
TRANSPOSE = declare("transpose", _transpose, 2, "permutation", rebuild=rebuild.permutation)
BROADCAST = declare("broadcast", _broadcast, 2, "dimensions", rebuild=_rebuild_dimensions)

INDEX = OpKind(
    "linalg.index",
    "{dim} : {r0}",
    _index,
    0,
    attributes=("dim",),
    attribute_types={"dim": "i64"},
    structured=True,
    reads_point=True,
)
