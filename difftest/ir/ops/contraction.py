"""`vector.contract` and `vector.outerproduct`: products of elements, joined by a named `kind`."""

from difftest.ir.affine import AffineMap, Nest
from difftest.ir.ops import nests
from difftest.ir.ops.kind import (
    CUSTOM,
    Named,
    OpKind,
    Types,
    require,
    require_container,
    require_same_element,
)
from difftest.ir.ops.vector import COMBINERS
from difftest.ir.program import Op
from difftest.ir.types import Type


def _require_factors(operands: Types, named: Named) -> None:
    require_same_element(*operands[:2])
    require(all(type_.element.kind == "int" for type_ in operands), "it needs integers")
    require(named["kind"] in COMBINERS, f"there is no integer kind {named['kind']}")


def _contract_nest(_: Types, named: Named) -> Nest:
    return Nest(named["indexing_maps"], named["iterator_types"], 1)


def _contract(operands: Types, _: Type | None, named: Named) -> Types:
    *factors, start = operands
    nest = _contract_nest(operands, named)
    require_container("vector", *factors, *[start] * bool(start.rank))
    require(start.rank or start.is_scalar, f"a result with no axes is a scalar, not {start}")
    _require_factors(operands, named)
    require(factors[0].bits <= start.bits, "the result is narrower than the operands")
    nests.require_nest(operands, nest)
    require(all(map_.picks is not None for map_ in nest.maps), "a map must pick distinct loops")
    first, second, kept = ({*(map_.picks or ())} for map_ in nest.maps)
    summed = {loop for loop, kind in enumerate(nest.iterators) if kind == nests.REDUCTION}
    require(summed and summed <= first & second, "it needs reductions that index both operands")
    require(kept == (first | second) - summed, "the result must have just the parallel loops")
    return (start,)


def _loop_sizes(op: Op) -> tuple[int, ...]:
    sizes: dict[int, int] = {}
    for map_, operand in zip(op.attr("indexing_maps"), op.operands, strict=True):
        sizes.update(zip(map_.picks, operand.type.shape, strict=True))
    return tuple(sizes[loop] for loop in sorted(sizes))


def _outer_nest(operands: Types, _: Named) -> Nest:
    loops = 1 + operands[1].rank
    axes = [[0], range(1, loops), range(loops)][: len(operands)]
    maps = tuple(AffineMap.projection(loops, kept) for kept in axes)
    return Nest(maps, (nests.PARALLEL,) * loops, len(operands) - 2)


def _outerproduct(operands: Types, _: Type | None, named: Named) -> Types:
    """The second operand may be a scalar. A third is what the products join."""
    first, second, *start = operands
    for row in [first] if second.is_scalar else [first, second]:
        require(row.container == "vector" and row.rank == 1, f"expected a 1-D vector, not {row}")
    _require_factors(operands, named)
    result = first.with_shape(first.shape + second.shape)
    require(start in ([], [result]), f"the accumulator must be one {result}")
    return (result,)


CONTRACT = OpKind(
    "vector.contract",
    CUSTOM,
    _contract,
    3,
    attributes=("indexing_maps", "iterator_types", "kind"),
    structured=True,
    nest=_contract_nest,
    rebuild=nests.rebuild_maps,
    mask_shape=_loop_sizes,
)
OUTERPRODUCT = OpKind(
    "vector.outerproduct",
    CUSTOM,
    _outerproduct,
    2,
    variadic=True,
    attributes=("kind",),
    structured=True,
    nest=_outer_nest,
    mask_shape=lambda op: op.type.shape,
)
