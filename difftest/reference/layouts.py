"""The meaning of the structured ops that only lay elements out anew."""

from collections.abc import Sequence
from math import prod

import numpy as np

from difftest.ir.affine import Input
from difftest.ir.ops import linalg, packing, tensor, transfers
from difftest.ir.types import DYNAMIC
from difftest.reference.memory import cells_of
from difftest.reference.nests import Array
from difftest.reference.values import Mask, OpCall, Rows, Sample, SizeError, UnevenSizeError, means


def _require_shape(found: Sequence[int], wanted: Sequence[int]) -> None:
    if any(size not in (DYNAMIC, other) for size, other in zip(wanted, found, strict=True)):
        raise SizeError(f"the run-time sizes {list(found)} are not {list(wanted)}")


def _spread(scalar: Sample, shape: Sequence[int]) -> Sample:
    return scalar.map(lambda a: np.broadcast_to(a.reshape(-1, *[1] * len(shape)), (len(a), *shape)))


@means(tensor.CAST)
def _cast(call: OpCall) -> Sequence[Sample]:
    _require_shape(call.operands[0].shape, call.op.type.shape)
    return call.operands


@means(tensor.RESHAPE)
def _reshape(call: OpCall) -> Sequence[Sample]:
    source, given = call.operands[0], call.number(1, signed=True)
    call.forbid(call.operands[1].poison, "a size is poison")
    if call.op.type.is_static:
        sizes = list(call.op.type.shape)
        call.forbid(given != sizes, f"the sizes are not those of {call.op.type}")
    elif (given != (sizes := given[0].tolist())).any():
        raise UnevenSizeError("a run-time size differs from one element to the next")
    _require_shape(sizes, call.op.type.shape)
    if min(sizes) < 1 or prod(sizes) != prod(source.shape):
        raise SizeError(f"the sizes {sizes} do not reshape {list(source.shape)}")
    return [source.map(lambda a: a.reshape(call.sets, *sizes))]


@means(tensor.FROM_ELEMENTS)
def _from_elements(call: OpCall) -> Sequence[Sample]:
    row = Sample(*(np.stack(field, axis=1) for field in zip(*call.operands, strict=True)))
    return [row.map(lambda a: a.reshape(call.sets, *call.op.type.shape))]


@means(linalg.FILL)
def _fill(call: OpCall) -> Sequence[Sample]:
    return [_spread(call.operands[0], call.operands[1].shape)]


@means(linalg.TRANSPOSE)
def _transpose(call: OpCall) -> Sequence[Sample]:
    axes = (0, *(1 + axis for axis in call.op.attr("permutation")))
    result = call.operands[0].map(lambda a: a.transpose(axes))
    _require_shape(result.shape, call.operands[1].shape)
    return [result]


@means(linalg.BROADCAST)
def _broadcast(call: OpCall) -> Sequence[Sample]:
    (source, output), added = call.operands, call.op.attr("dimensions")
    _require_shape(source.shape, [n for axis, n in enumerate(output.shape) if axis not in added])
    axes = tuple(1 + axis for axis in added)
    return [source.map(lambda a: np.broadcast_to(np.expand_dims(a, axes), output.bits.shape))]


def _tiled(call: OpCall, plain: Sample, packed: Sample) -> tuple[Rows, Mask]:
    """For each element of the packed tensor, the number of the plain one, and whether it exists."""
    op, rank = call.op, len(plain.shape)
    given = [int(tile.bits[0]) for tile in call.operands[2 + packing.has_padding(op) :]]
    tiles = [given.pop(0) if tile == DYNAMIC else tile for tile in op.attr("inner_tiles")]
    _require_shape(packed.shape[rank:], tiles)
    numbers = np.arange(plain.bits[0].size).reshape(plain.shape)
    for axis, tile in zip(op.attr("inner_dims_pos"), tiles, strict=True):
        ends = [(0, -size % tile * (n == axis)) for n, size in enumerate(numbers.shape)]
        numbers = np.pad(numbers, ends, constant_values=-1)
        split = numbers.reshape(*numbers.shape[:axis], -1, tile, *numbers.shape[axis + 1 :])
        numbers = np.moveaxis(split, axis + 1, -1)
    outer = op.attr("outer_dims_perm") or range(rank)
    numbers = numbers.transpose((*outer, *range(rank, numbers.ndim)))
    _require_shape(numbers.shape, packed.shape)
    return numbers, numbers >= 0


@means(packing.PACK)
def _pack(call: OpCall) -> Sequence[Sample]:
    numbers, exists = _tiled(call, *call.operands[:2])
    packed = call.operands[0].map(lambda a: a.reshape(call.sets, -1)[:, numbers])
    if exists.all():
        return [packed]
    if not packing.has_padding(call.op):
        raise SizeError("a tile does not divide its run-time size, and there is no padding")
    padding = _spread(call.operands[2], packed.shape)
    return [Sample(*(np.where(exists, *pair) for pair in zip(packed, padding, strict=True)))]


@means(packing.UNPACK)
def _unpack(call: OpCall) -> Sequence[Sample]:
    packed, plain = call.operands[:2]
    numbers, exists = _tiled(call, plain, packed)
    order = np.argsort(numbers[exists])
    return [packed.map(lambda a: a[:, exists][:, order].reshape(plain.bits.shape))]


def transfer_lanes(call: OpCall, extents: Sequence[int]) -> tuple[tuple[Array, ...], Mask]:
    """By input set and lane: its coordinates, always in bounds, and whether it is transferred."""
    op, map_ = call.op, call.op.attr("permutation_map")
    _, indices, _, mask = transfers.parts(op.kind, call.operands, map_)
    shape = (op.type if op.kind is transfers.READ else op.operands[0].type).shape
    lanes, active = np.indices(shape), np.ones((call.sets, *shape), bool)
    coordinates, followed, broken = [], [], np.zeros(active.shape, bool)
    for axis, (index, extent) in enumerate(zip(indices, extents, strict=True)):
        call.forbid(index.poison, "a position is poison")
        # MLIR compares positions in 32 bits when it makes masks.
        call.forbid(index.bits >= 2**30, "a position is negative or huge")
        at = _spread(index, shape).bits.astype(np.int64) % 2**30
        if Input(axis) in map_.results:
            followed.append(map_.results.index(Input(axis)))
            at = at + lanes[followed[-1]]
            broken |= (at >= extent) & op.attr("in_bounds")[followed[-1]]
        else:
            call.forbid(at >= extent, "a position is out of bounds")
        active &= at < extent
        coordinates.append(np.minimum(at, extent - 1))
    if mask is not None:
        call.forbid(mask.poison, "the mask is poison")
        sets = _spread(Sample.clean(np.arange(call.sets, dtype=np.uint64)), shape).bits
        wanted = mask.bits[(sets, *([lanes[n] for n in followed] or [0]))] == 1
        active, broken = active & wanted, broken & wanted
    call.forbid(broken, "a position is out of bounds")
    return tuple(coordinates), active


def _sets_of(active: Mask) -> Rows:
    return np.asarray(np.indices(active.shape)[0])


@means(transfers.READ)
def _transfer_read(call: OpCall) -> Sequence[Sample]:
    whole, _, padding, _ = transfers.parts(
        call.op.kind, call.operands, call.op.attr("permutation_map")
    )
    at, active = transfer_lanes(call, whole.shape)
    read = whole.map(lambda a: a[(_sets_of(active), *at)])
    if call.op.operands[0].type.container == "memref":
        read = call.scope.heap.read(call, cells_of(call, read), active)
    pairs = zip(read, _spread(padding, read.shape), strict=True)
    return [Sample(*(np.where(active, *pair) for pair in pairs))]


@means(transfers.WRITE)
def _transfer_write(call: OpCall) -> Sequence[Sample]:
    lanes, whole = call.operands[:2]
    at, active = transfer_lanes(call, whole.shape)
    if not call.op.results:
        cells = cells_of(call, whole.map(lambda a: a[(_sets_of(active), *at)]))
        call.scope.heap.write(call, cells, lanes, active)
        return []
    whole = whole.copy()
    where = tuple(coordinate[active] for coordinate in (_sets_of(active), *at))
    whole.bits[where], whole.poison[where] = lanes.bits[active], lanes.poison[active]
    return [whole]
