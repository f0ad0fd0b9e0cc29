"""Contractions, outer products, and transfers of part of a tensor."""

from typing import Any

from difftest.generate import operands, ratios
from difftest.generate.builder import ProgramBuilder
from difftest.generate.nests import parts
from difftest.generate.productions import Productions, is_integer, is_vector
from difftest.generate.type_picker import Rejected
from difftest.ir.affine import AffineExpr, AffineMap, Input
from difftest.ir.ops import contraction, transfers
from difftest.ir.ops.kind import Named, OpKind
from difftest.ir.ops.nests import nest_for
from difftest.ir.program import Value
from difftest.ir.types import DYNAMIC, Type

PRODUCTIONS = Productions("linalg")


def _is_row(type_: Type) -> bool:
    return is_vector(type_) and is_integer(type_) and type_.rank == 1


@PRODUCTIONS.op(contraction.CONTRACT, lambda t: is_vector(t) and is_integer(t) and 0 < t.rank < 4)
def _contract(build: ProgramBuilder, x: Value) -> Value:
    """Each axis of `x` is summed, or a batch, or its own. The other operand may add one more."""
    choose, own = build.choose, list(range(x.type.rank))
    sizes = [*x.type.shape, *[parts.loop_size(build)] * choose.chance(0.7)]
    first = x.type.rank - 1 - choose.below(x.type.rank)
    summed = [loop for loop in own if loop == first or choose.chance(0.15)]
    shared = [loop for loop in own if loop in summed or choose.chance(0.2)]
    other = choose.shuffled([*shared, *range(len(own), len(sizes))])
    kept = [loop for loop in range(len(sizes)) if loop not in summed]
    kept = choose.shuffled(kept) if choose.chance(0.25) else kept
    # Passes know a matrix product by the order of its loops, with the summed ones last.
    order = choose.shuffled(range(len(sizes))) if choose.chance(0.2) else [*sorted(kept), *summed]
    nest = nest_for(
        [AffineMap.projection(len(sizes), map(order.index, each)) for each in (own, other, kept)]
    )
    y = operands.of_type(build, x.type.with_shape(sizes[loop] for loop in other))
    element = parts.accumulator(build, x.type.element) if choose.chance(0.5) else x.type.element
    if element.bits < x.type.bits:
        raise Rejected
    shape = tuple(sizes[loop] for loop in kept)
    start = operands.of_type(build, Type(element, "vector", shape) if shape else Type(element))
    named: Named = {"indexing_maps": nest.maps, "iterator_types": nest.iterators}
    return build.op(
        contraction.CONTRACT, x, y, start, kind=choose.weighted(ratios.COMBINERS), **named
    )


@PRODUCTIONS.op(contraction.OUTERPRODUCT, _is_row)
def _outerproduct(build: ProgramBuilder, x: Value) -> Value:
    choose = build.choose
    row = (
        Type(x.type.element) if choose.chance(0.25) else x.type.with_shape([parts.loop_size(build)])
    )
    values = [x, operands.of_type(build, row)]
    if choose.chance(0.75):
        values.append(operands.of_type(build, x.type.with_shape(x.type.shape + row.shape)))
    return build.op(contraction.OUTERPRODUCT, *values, kind=choose.weighted(ratios.COMBINERS))


def _window(
    build: ProgramBuilder, whole: Type, lanes: Type, map_: AffineMap
) -> tuple[list[Value], list[Value], dict[str, Any]]:
    """A transfer's indices, its mask if any, and its attributes."""
    choose, followed = build.choose, transfers.followed_axes(map_)
    indices, in_bounds = [], [True] * lanes.rank
    for axis, extent in enumerate(whole.shape):
        room = extent - lanes.shape[followed[axis]] + 1 if axis in followed else extent
        if axis in followed and (room < 1 or choose.chance(0.6)):
            # It may even start past the end.
            in_bounds[followed[axis]], room = False, extent + 2 * (extent != DYNAMIC)
        if choose.chance(0.5):
            indices.append(build.index(operands.amount(choose, max(room, 1))))
        else:
            indices.append(operands.position(build, room if room > 0 else None))
    mask = (
        [operands.conditions(build, transfers.mask_type(lanes, map_))]
        if followed and choose.chance(0.35)
        else []
    )
    return indices, mask, {"in_bounds": tuple(in_bounds), "permutation_map": map_}


def _axes(build: ProgramBuilder, rank: int, count: int) -> list[int]:
    """Mostly the last ones in order, which is the only map that needs no rewriting."""
    return (
        build.choose.shuffled(range(rank))[:count]
        if build.choose.chance(0.4)
        else [*range(rank - count, rank)]
    )


def _transfer(build: ProgramBuilder, kind: OpKind, *values: Value, **named: Any) -> Value:
    made = build.op(kind, *values, **named)
    if transfers.narrowed(build.ops[-1], build.known).kind is not kind:
        raise Rejected
    return made


@PRODUCTIONS.idiom(parts.has_axes)
def read_window(build: ProgramBuilder, x: Value) -> Value:
    choose, rank = build.choose, x.type.rank
    axes: list[AffineExpr] = [
        *map(Input, _axes(build, rank, min(choose.pick((1, 2, 1, 3, 0)), rank)))
    ]
    if choose.chance(0.2):
        axes.insert(choose.below(len(axes) + 1), 0)
    lanes = Type(x.type.element, "vector", tuple(parts.loop_size(build) for _ in axes))
    indices, mask, named = _window(build, x.type, lanes, AffineMap(rank, tuple(axes)))
    padding = parts.scalar(build, x.type.element)
    return _transfer(build, transfers.READ, x, *indices, padding, *mask, to=lanes, **named)


@PRODUCTIONS.idiom(lambda type_: not type_.is_scalar and type_.rank > 0)
def write_window(build: ProgramBuilder, x: Value) -> Value:
    choose, element = build.choose, x.type.element
    rank = x.type.rank + (is_vector(x.type) and choose.chance(0.3))
    count = x.type.rank if is_vector(x.type) else min(choose.pick((1, 2, 1, 0)), rank)
    shape = tuple(parts.loop_size(build) for _ in range(rank if is_vector(x.type) else count))
    other = operands.of_type(
        build, Type(element, "tensor" if is_vector(x.type) else "vector", shape)
    )
    lanes, whole = (x, other) if is_vector(x.type) else (other, x)
    map_ = AffineMap.projection(rank, _axes(build, rank, count))
    indices, mask, named = _window(build, whole.type, lanes.type, map_)
    return _transfer(build, transfers.WRITE, lanes, whole, *indices, *mask, **named)


@PRODUCTIONS.idiom(parts.has_axes)
def write_then_read(build: ProgramBuilder, x: Value) -> list[Value]:
    """A read of what was just written, which folds only if the window and the mask are the same."""
    choose, written = build.choose, write_window(build, x)
    write = build.ops[-1]
    _, indices, lanes, mask = transfers.parts_of(write)
    named, masks = dict(write.attrs), [mask] if mask and choose.chance(0.5) else []
    if choose.chance(0.4):
        indices, masks, named = _window(build, x.type, lanes.type, named["permutation_map"])
    values = [written, *indices, parts.scalar(build, x.type.element), *masks]
    return [
        _transfer(build, transfers.READ, *values, to=lanes.type, **named),
        *[written] * choose.chance(0.4),
    ]
