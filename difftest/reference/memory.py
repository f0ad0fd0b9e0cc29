"""The meaning of buffers, their views, and the loads and stores of elements and of vectors."""

from collections.abc import Sequence
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from difftest.ir.ops import masks, memref, tensor
from difftest.reference.heap import State
from difftest.reference.values import (
    MEANINGS,
    Mask,
    OpCall,
    Rows,
    Sample,
    SizeError,
    every_row,
    exact,
    means,
)

Coordinates = list[NDArray[np.int64]]

_VIEW = np.uint64(2**63)
"""Set in the addresses that a subview gives, since a view may not be freed."""
_ADDRESS = np.array(~_VIEW)
_FAR = 2**40


def cells_of(call: OpCall, buffer: Sample) -> Rows:
    call.forbid(buffer.poison, "the buffer is poison")
    return (buffer.bits & _ADDRESS).view(np.intp)


def read_indices(call: OpCall, indices: Sequence[Sample], lanes: int = 0) -> Coordinates:
    """Each with an axis of size 1 for each of a vector's, and with room to add to it."""
    for index in indices:
        call.forbid(index.poison, "an index is poison")
    signed = [index.bits.view(np.int64) for index in indices]
    return [np.minimum(at, _FAR).reshape(-1, *[1] * lanes) for at in signed] if lanes else signed


def pick(call: OpCall, whole: Sample, at: Coordinates, active: Mask | None = None) -> Sample:
    """The elements of `whole` at those coordinates. Lanes that are not active may lie outside."""
    index = [every_row(call.sets)]
    if at and at[0].ndim > 1:
        index[0] = index[0].reshape(-1, *[1] * (at[0].ndim - 1))
    for coordinate, size in zip(at, whole.shape, strict=True):
        outside = coordinate.view(np.uint64) >= size
        if np.count_nonzero(outside):
            call.forbid(outside if active is None else outside & active, "it is out of bounds")
            coordinate = np.where(outside, 0, coordinate)
        index.append(coordinate)
    return whole.map(itemgetter(tuple(index)))


def locate(call: OpCall, buffer: Sample, at: Coordinates, active: Mask | None = None) -> Rows:
    return cells_of(call, pick(call, buffer, at, active))


def active_lanes(call: OpCall, mask: Sample) -> Mask:
    call.forbid(mask.poison, "the mask is poison")
    active: Mask = mask.bits != 0
    return active


def blend(active: Mask, chosen: Sample, other: Sample) -> Sample:
    return Sample(*(np.where(active, a, b) for a, b in zip(chosen, other, strict=True)))


def _new(call: OpCall, contents: Sample, state: State) -> Sequence[Sample]:
    return [Sample.clean(call.scope.heap.allocate(call, contents, state).astype(np.uint64))]


@means(memref.ALLOC, memref.ALLOCA)
def _alloc(call: OpCall) -> Sequence[Sample]:
    (contents,) = MEANINGS[tensor.EMPTY](call)
    return _new(call, contents, State.ON_STACK if call.op.kind is memref.ALLOCA else State.ON_HEAP)


@means(memref.DEALLOC)
def _dealloc(call: OpCall) -> Sequence[Sample]:
    (buffer,), heap = call.operands, call.scope.heap
    cells = cells_of(call, buffer)
    call.forbid(buffer.bits >= _VIEW, "it frees a view")
    heap.check(call, "frees", cells, State.ON_HEAP, None)
    heap.restrict(cells, State.FREED)
    return []


@means(memref.DIM)
def _dim(call: OpCall) -> Sequence[Sample]:
    return MEANINGS[tensor.DIM](call)


@means(memref.CAST)
def _cast(call: OpCall) -> Sequence[Sample]:
    return call.operands


@means(memref.SUBVIEW)
def _subview(call: OpCall) -> Sequence[Sample]:
    (view,) = MEANINGS[tensor.EXTRACT_SLICE](call)
    return [Sample(view.bits | _VIEW, view.poison)]


def _store_whole(call: OpCall, contents: Sample, buffer: Sample) -> Rows:
    if contents.shape != buffer.shape:
        raise SizeError("the operands' run-time sizes differ")
    cells = cells_of(call, buffer)
    call.scope.heap.write(call, cells, contents)
    return cells


@means(memref.COPY)
def _copy(call: OpCall) -> Sequence[Sample]:
    source = cells_of(call, call.operands[0])
    written = _store_whole(call, call.scope.heap.read(call, source), call.operands[1])
    call.forbid(np.isin(source, written), "the buffers overlap")
    return []


@means(memref.TO_TENSOR)
def _to_tensor(call: OpCall) -> Sequence[Sample]:
    """Once bufferised the tensor is the buffer, so that must then stay as it is."""
    cells, heap = cells_of(call, call.operands[0]), call.scope.heap
    contents, writable = heap.read(call, cells), call.op.attr("writable")
    if call.scope.may_be_returned(call.op.result):
        call.forbid(heap.on_stack(cells), "the tensor may outlive its stack buffer")
    if writable:
        heap.check(call, "lets tensors write", cells, State.ON_STACK, None)
    if call.op.attr("restrict"):
        heap.claim(call, cells)
    heap.restrict(cells, State.GIVEN_TO_TENSOR if writable else State.SHARED_WITH_TENSOR)
    return [contents]


@means(memref.TO_BUFFER)
def _to_buffer(call: OpCall) -> Sequence[Sample]:
    (buffer,) = _new(call, call.operands[0], State.OF_TENSOR)
    call.scope.lend(call.op.operands[0], cells_of(call, buffer))
    return [buffer]


@means(memref.MATERIALIZE)
def _materialize(call: OpCall) -> Sequence[Sample]:
    cells = _store_whole(call, *call.operands)
    if call.op.attr("restrict"):
        call.scope.heap.claim(call, cells)
    return []


def _lanes(call: OpCall, shape: tuple[int, ...]) -> Coordinates:
    """Of a vector that starts at the op's indices, and lies along the last axes."""
    assert call.op.kind.indices
    at = read_indices(call, call.operands[call.op.kind.indices], len(shape))
    lanes = np.indices(shape, sparse=True) if shape else ()
    for axis, offsets in enumerate(lanes, len(at) - len(shape)):
        at[axis] = at[axis] + offsets
    return at


@means(memref.LOAD, masks.LOAD)
def _load(call: OpCall) -> Sequence[Sample]:
    cells = locate(call, call.operands[0], _lanes(call, call.op.type.shape))
    return [call.scope.heap.read(call, cells)]


@means(memref.STORE, masks.STORE)
def _store(call: OpCall) -> Sequence[Sample]:
    value, buffer = call.operands[:2]
    call.scope.heap.write(call, locate(call, buffer, _lanes(call, value.shape)), value)
    return []


def _masked_lanes(call: OpCall) -> tuple[Coordinates, Mask]:
    active = active_lanes(call, call.operands[-2])
    if call.op.kind not in (masks.GATHER, masks.SCATTER):
        return _lanes(call, active.shape[1:]), active
    at, offsets = read_indices(call, call.operands[1:-3], active.ndim - 1), call.operands[-3]
    call.forbid(offsets.poison & active, "an offset is poison")
    signed = exact(offsets.bits, call.op.operands[-3].type.bits, signed=True)
    at[-1] = at[-1] + np.clip(signed, -_FAR // 2, _FAR // 2).astype(np.int64)
    return at, active


@means(masks.MASKED_LOAD, masks.GATHER)
def _masked_load(call: OpCall) -> Sequence[Sample]:
    at, active = _masked_lanes(call)
    picked = pick(call, call.operands[0], at, active)
    if call.op.operands[0].type.container == "memref":
        picked = call.scope.heap.read(call, cells_of(call, picked), active)
    return [blend(active, picked, call.operands[-1])]


@means(masks.MASKED_STORE, masks.SCATTER)
def _masked_store(call: OpCall) -> Sequence[Sample]:
    at, active = _masked_lanes(call)
    cells = locate(call, call.operands[0], at, active)
    in_order = np.sort(np.where(active, cells, -1).reshape(call.sets, -1))
    repeated = (in_order[:, 1:] == in_order[:, :-1]) & (in_order[:, 1:] >= 0)
    call.forbid(repeated, "two lanes write one element")
    call.scope.heap.write(call, cells, call.operands[-1], active)
    return []
