"""Loop nests over tensors: what `linalg.generic` and the ops that stand for one have in common."""

from collections.abc import Sequence
from math import prod
from typing import TypeVar

from difftest.ir import limits
from difftest.ir.affine import AffineExpr, AffineMap, Input, Nest, renumbered
from difftest.ir.ops import arith, rebuild
from difftest.ir.ops.kind import (
    Named,
    SignatureError,
    Types,
    require,
    require_container,
    require_types,
    types_of,
)
from difftest.ir.program import Op, Region, walk
from difftest.ir.types import DYNAMIC, Type

Extent = TypeVar("Extent")

PARALLEL, REDUCTION = "parallel", "reduction"


def nest_of(op: Op) -> Nest:
    assert op.kind.nest
    return op.kind.nest(types_of(op.operands), dict(op.attrs))


def nest_for(maps: Sequence[AffineMap], outputs: int = 1) -> Nest:
    """The nest that reduces along each loop that its last map leaves out."""
    kept = maps[-1].results
    loops = range(maps[-1].dimensions)
    return Nest(
        tuple(maps), tuple(PARALLEL if Input(n) in kept else REDUCTION for n in loops), outputs
    )


def extents(nest: Nest, shapes: Sequence[Sequence[Extent]]) -> list[Extent]:
    """How far each loop runs: the size of the first axis that it alone indexes."""
    found: dict[int, Extent] = {}
    for map_, shape in zip(nest.maps, shapes, strict=True):
        for result, size in zip(map_.results, shape, strict=True):
            if isinstance(result, Input):
                found.setdefault(result.position, size)
    for loop in range(len(nest.iterators)):
        require(loop in found, f"no operand gives the size of loop {loop}")
    return [found[loop] for loop in range(len(nest.iterators))]


def count_points(nest: Nest, operands: Types) -> int:
    """With each dynamic size taken as 1."""
    return abs(prod(extents(nest, [type_.shape for type_ in operands])))


def at_point(expr: AffineExpr, point: Sequence[int]) -> int:
    if isinstance(expr, int):
        return expr
    if isinstance(expr, Input):
        return point[expr.position]
    left, right = at_point(expr.left, point), at_point(expr.right, point)
    if expr.operator in ("+", "*"):
        return left + right if expr.operator == "+" else left * right
    if expr.operator == "mod":
        return left % right
    return left // right if expr.operator == "floordiv" else -(-left // right)


def require_nest(operands: Types, nest: Nest) -> None:
    """As MLIR does, this checks the first and the last point. The reference checks them all."""
    loops, count = len(nest.iterators), len(operands)
    require({*nest.iterators} <= {PARALLEL, REDUCTION}, "an iterator is parallel or a reduction")
    require(loops <= limits.MAX_LOOPS, f"it is over the limit of {limits.MAX_LOOPS} loops")
    require(len(nest.maps) == count, f"it has {count} operands, but {len(nest.maps)} maps")
    for type_, map_ in zip(operands, nest.maps, strict=True):
        if (map_.dimensions, map_.symbols, len(map_.results)) != (loops, 0, type_.rank):
            raise SignatureError(f"{map_} does not go from {loops} loops to the axes of {type_}")
    sizes = extents(nest, [type_.shape for type_ in operands])
    corners = [] if DYNAMIC in sizes else [[0] * loops, [size - 1 for size in sizes]]
    for type_, map_ in zip(operands, nest.maps, strict=True):
        for result, size in zip(map_.results, type_.shape, strict=True):
            if size == DYNAMIC:
                continue
            if not isinstance(result, Input):
                for at in (at_point(result, corner) for corner in corners):
                    if not 0 <= at < size:
                        raise SignatureError(f"{map_} reaches {at}, which is outside {type_}")
            elif sizes[loop := result.position] not in (size, DYNAMIC):
                cause = f"loop {loop} runs to {sizes[loop]}, which does not fit {type_}"
                raise SignatureError(cause)


def require_tensor_nest(operands: Types, nest: Nest) -> Types:
    """For a linalg op. Its results have the types of its last operands."""
    require(1 <= nest.outputs <= len(operands), "it needs an `outs` tensor for each result")
    inputs, outputs = operands[: -nest.outputs], operands[-nest.outputs :]
    require_container("tensor", *(type_ for type_ in inputs if not type_.is_scalar), *outputs)
    require_nest(operands, nest)
    return outputs


def scalar_body(named: Named, arguments: Types, results: Types) -> Region:
    """The op's one region, which must take and yield the elements of these types."""
    require(len(named["regions"]) == 1, f"it takes 1 region, not {len(named['regions'])}")
    body: Region = named["regions"][0]
    require_types("the body's arguments", body.arguments, [Type(t.element) for t in arguments])
    require_types("what the body yields", body.results, [Type(t.element) for t in results])
    for op in walk(body.ops):
        on_scalars = all(value.type.is_scalar or op.kind.constant for value in op.results)
        if op.kind.writes_memory or not on_scalars:
            raise SignatureError(f"its body may only compute scalars, unlike {op.kind}")
    return body


def open_points(body: Region) -> tuple[Region, list[int]]:
    """The body with an argument in place of each `linalg.index`, and the loop of each."""
    reads = [op for op in body.ops if op.kind.reads_point]
    ops = tuple(op for op in body.ops if not op.kind.reads_point)
    arguments = (*body.arguments, *(op.result for op in reads))
    return Region(arguments, ops, body.results), [op.attr("dim") for op in reads]


def rebuild_maps(op: Op, wanted: Type) -> tuple[Op, Type]:
    """Operands may have lost leading axes. A loop that no axis gives a size then stays at 0."""
    pairs = zip(op.attr("indexing_maps"), op.operands, strict=True)
    results = [rebuild.last(map_.results, value.type.rank, 0) for map_, value in pairs]
    kept = sorted({axis.position for axes in results for axis in axes if isinstance(axis, Input)})
    places = {loop: place for place, loop in enumerate(kept)}

    def counting(inner: Op) -> Op:
        if not inner.kind.reads_point:
            return inner
        if inner.attr("dim") in places:
            return inner.with_attrs(dim=places[inner.attr("dim")])
        return Op(arith.CONSTANT, (), inner.results, (("value", (0,)),))

    if op.regions:
        (body,) = op.regions
        op = op.with_attrs(regions=(body._replace(ops=tuple(map(counting, body.ops))),))
    maps = [AffineMap(len(kept), tuple(renumbered(a, places) for a in axes)) for axes in results]
    iterators = tuple(op.attr("iterator_types")[loop] for loop in kept)
    return op.with_attrs(indexing_maps=tuple(maps), iterator_types=iterators), wanted
