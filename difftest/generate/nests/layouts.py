"""The tensor and linalg ops that lay elements out anew: padding, tiles, transposes and casts."""

from collections.abc import Sequence
from typing import Any

from difftest.generate import operands, ratios
from difftest.generate.builder import ProgramBuilder
from difftest.generate.nests import parts
from difftest.generate.productions import Productions, is_tensor, is_vector
from difftest.generate.vectors import factors
from difftest.ir import nests
from difftest.ir.builder import Operand
from difftest.ir.ops import arith, linalg, packing, tensor
from difftest.ir.program import Value
from difftest.ir.types import DYNAMIC, INDEX, Type

PRODUCTIONS = Productions("linalg")


def _is_scalar(type_: Type) -> bool:
    return type_.is_scalar


def _sizes_for(build: ProgramBuilder, x: Value) -> list[Operand]:
    """A tensor's own, or some for a scalar to fill."""
    if is_tensor(x.type):
        return parts.sizes_of(build, x)
    return [parts.loop_size(build) for _ in range(build.choose.pick((1, 2, 0, 3)))]


@PRODUCTIONS.op(linalg.FILL, lambda type_: not is_vector(type_))
def _fill(build: ProgramBuilder, x: Value) -> Value:
    if is_tensor(x.type):
        return build.op(linalg.FILL, parts.scalar(build, x.type.element), x)
    return build.op(linalg.FILL, x, parts.blank(build, _sizes_for(build, x), x.type.element))


@PRODUCTIONS.op(tensor.GENERATE, lambda type_: not is_vector(type_))
def _generate(build: ProgramBuilder, x: Value) -> Value:
    return parts.generated(build, _sizes_for(build, x), x.type.element)


@PRODUCTIONS.op(tensor.FROM_ELEMENTS, _is_scalar)
def _from_elements(build: ProgramBuilder, x: Value) -> Value:
    shape = build.choose.pick(((2,), (), (1,), (3,), (2, 2), (1, 3), (3, 2)))
    type_ = Type(x.type.element, "tensor", shape)
    few = [x, *(parts.scalar(build, x.type.element) for _ in range(min(type_.count - 1, 2)))]
    elements = build.choose.shuffled((few * type_.count)[: type_.count])
    return build.op(tensor.FROM_ELEMENTS, *elements, to=type_)


@PRODUCTIONS.op(tensor.INSERT, is_tensor)
def _insert(build: ProgramBuilder, x: Value) -> Value:
    at = [operands.position(build, None if size == DYNAMIC else size) for size in x.type.shape]
    return build.op(tensor.INSERT, parts.scalar(build, x.type.element), x, *at)


@PRODUCTIONS.op(tensor.CAST, parts.has_axes)
def _cast(build: ProgramBuilder, x: Value) -> Value:
    """It hides a size, which folding may find again, or claims one."""
    choose, shape = build.choose, list(x.type.shape)
    axis = choose.below(len(shape))
    shape[axis] = parts.loop_size(build) if shape[axis] == DYNAMIC else DYNAMIC
    return build.op(tensor.CAST, x, to=x.type.with_shape(shape))


@PRODUCTIONS.op(tensor.RESHAPE, parts.has_axes)
def _reshape(build: ProgramBuilder, x: Value) -> Value:
    choose = build.choose
    counts = factors(choose, x.type.count, choose.between(1, 3))
    sizes: Sequence[Operand] = (
        counts if x.type.is_static else choose.shuffled(parts.sizes_of(build, x))
    )
    listed = Type(INDEX, "tensor", (len(sizes),))
    with build.outside_subset():
        if x.type.is_static:
            given = build.constant(counts, listed)
        else:
            each = [build.index(size) if isinstance(size, int) else size for size in sizes]
            given = build.op(tensor.FROM_ELEMENTS, *each, to=listed)
    shape = [DYNAMIC if isinstance(n, Value) or choose.chance(0.1) else n for n in sizes]
    return build.op(tensor.RESHAPE, x, given, to=x.type.with_shape(shape))


@PRODUCTIONS.op(linalg.TRANSPOSE, parts.has_axes)
def _transpose(build: ProgramBuilder, x: Value) -> Value:
    sizes, order = parts.sizes_of(build, x), build.choose.shuffled(range(x.type.rank))[::-1]
    if order == sorted(order) and not build.choose.chance(ratios.IDLE_OP):
        order.reverse()
    output = parts.blank(build, [sizes[axis] for axis in order], x.type.element)
    return build.op(linalg.TRANSPOSE, x, output, permutation=tuple(order))


@PRODUCTIONS.op(linalg.BROADCAST, is_tensor)
def _broadcast(build: ProgramBuilder, x: Value) -> Value:
    choose, sizes = build.choose, parts.sizes_of(build, x)
    count = choose.pick((1, 1, 2))
    added = sorted(choose.shuffled(range(len(sizes) + count))[:count])
    for axis in added:
        sizes.insert(axis, parts.loop_size(build))
    output = parts.blank(build, sizes, x.type.element)
    return build.op(linalg.BROADCAST, x, output, dimensions=tuple(added))


@PRODUCTIONS.op(tensor.PAD, parts.has_axes)
def _pad(build: ProgramBuilder, x: Value) -> Value:
    choose = build.choose

    def amount() -> Operand:
        number = choose.weighted(ratios.PADS)
        return build.index(number) if choose.chance(0.06) else number

    low, high = ([amount() for _ in x.type.shape] for _ in range(2))
    value = parts.scalar(build, x.type.element)
    varies = choose.chance(0.2)
    padding = (lambda *at: [parts.from_place(build, at, value)]) if varies else value
    return nests.pad(build, x, low, high, padding, nofold=choose.chance(0.15))


def _tiling(build: ProgramBuilder, rank: int) -> dict[str, Any]:
    choose = build.choose
    axes = choose.shuffled(range(rank))[: choose.between(1, min(rank, 2))]
    return {
        "inner_dims_pos": tuple(axes),
        "inner_tiles": tuple(choose.weighted(ratios.TILES) for _ in axes),
        "outer_dims_perm": tuple(choose.shuffled(range(rank))) if choose.chance(0.4) else (),
    }


def _packed_sizes(
    build: ProgramBuilder, sizes: list[Operand], named: dict[str, Any]
) -> list[Operand]:
    outer = list(sizes)
    for axis, tile in zip(named["inner_dims_pos"], named["inner_tiles"], strict=True):
        if isinstance(size := outer[axis], int):
            outer[axis] = -(-size // tile)
        else:
            with build.outside_subset():
                outer[axis] = build.binary(arith.DIVUI, build.addi(size, tile - 1), tile)
    return [
        *(outer[axis] for axis in packing.outer_order(named, len(outer))),
        *named["inner_tiles"],
    ]


def _packed(build: ProgramBuilder, x: Value, named: dict[str, Any]) -> Value:
    sizes = parts.sizes_of(build, x)
    tiles = zip(named["inner_dims_pos"], named["inner_tiles"], strict=True)
    is_ragged = any(x.type.shape[axis] % tile for axis, tile in tiles)
    padding = (
        [parts.scalar(build, x.type.element)] if is_ragged or build.choose.chance(0.15) else []
    )
    output = parts.blank(build, _packed_sizes(build, sizes, named), x.type.element)
    return build.op(packing.PACK, x, output, *padding, **named)


@PRODUCTIONS.op(packing.PACK, parts.has_axes)
def _pack(build: ProgramBuilder, x: Value) -> Value:
    return _packed(build, x, _tiling(build, x.type.rank))


@PRODUCTIONS.op(packing.UNPACK, parts.has_axes)
def _unpack(build: ProgramBuilder, x: Value) -> Value:
    """Mostly of a pack, which it may undo, or miss undoing by its order of tiles or its size."""
    choose, sizes = build.choose, parts.sizes_of(build, x)
    named = _tiling(build, x.type.rank)
    if build.has(packing.PACK) and choose.chance(0.6):
        packed = _packed(build, x, named)
    else:
        packed = parts.given(build, _packed_sizes(build, sizes, named), x.type.element)
    if packed.type.is_static and choose.chance(0.4):
        named["inner_dims_pos"] = tuple(choose.shuffled(named["inner_dims_pos"]))
        order = packing.outer_order(named, len(sizes))
        whole = [packed.type.shape[order.index(axis)] for axis in range(len(sizes))]
        for axis, tile in zip(named["inner_dims_pos"], named["inner_tiles"], strict=True):
            whole[axis] = whole[axis] * tile - choose.below(tile)
        sizes = [*whole]
    return build.op(packing.UNPACK, packed, parts.blank(build, sizes, x.type.element), **named)
