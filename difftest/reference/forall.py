"""The meaning of `scf.forall`. Its threads run in turn, and whatever could race is undefined.

A thread may use only the elements of a shared tensor that it inserts itself. Once bufferised, an op
on a slice of that tensor may write to it in place, so a slice that no thread inserts is unsafe too.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from difftest.ir.ops import arith, scf, tensor, transfers, vector
from difftest.ir.program import Op, Region, Value, attrs, captured
from difftest.reference.control import Carried, count_trips, require_few_steps
from difftest.reference.values import Limit, Mask, OpCall, Rows, Sample, means, wrap

_NONE = 0
"""Shared elements are numbered from 1, and a lane that reads none gets this."""
_NOT_ITS_OWN = "a thread uses shared elements that it does not insert"
_MAY_NOT_BE_ITS_OWN = Limit("a thread hands an op more of a shared tensor than it inserts")


class _Access(NamedTuple):
    shared: int
    writes: bool
    op: Op | None
    """It extracts or transfers what is accessed from its operand 0. None means it may be any."""


def _accesses(body: Region, shared: Sequence[Value]) -> Iterator[_Access]:
    inserts = dict(scf.parallel_inserts(body))
    for op in body.ops:
        used = [*op.operands, *(value for region in op.regions for value in captured(region))]
        if op in inserts:
            part, _, *rest = used
            extract = Op(tensor.EXTRACT_SLICE, (inserts[op], *rest), (part,), op.attrs)
            yield _Access(shared.index(inserts[op]), True, extract)
            used = [part]
        takes_part = op.kind.extracts or op.kind in (transfers.READ, vector.TRANSFER_READ)
        for value in () if op.kind.reads_size else used:
            if value in shared:
                yield _Access(shared.index(value), False, op if takes_part else None)


def _with_probes(body: Region, shared: Sequence[Value], accesses: Sequence[_Access]) -> Region:
    """The body also takes the numbers of the shared elements, and yields those of each access."""
    fresh = count(-1, -1)
    numbers = [Value(next(fresh), value.type) for value in shared]
    probes, found = [], []
    for which, _, op in accesses:
        found.append(Value(next(fresh), op.type) if op else numbers[which])
        if op:
            operands = [numbers[which], *op.operands[1:]]
            if op.kind is transfers.READ:
                padding = 1 + op.operands[0].type.rank
                operands[padding] = Value(next(fresh), operands[padding].type)
                probes.append(Op(arith.CONSTANT, (), (operands[padding],), attrs(value=(_NONE,))))
            probes.append(Op(op.kind, tuple(operands), (found[-1],), op.attrs))
    return Region((*body.arguments, *numbers), (*body.ops, *probes), (*body.results, *found))


def _numbered(value: Sample) -> Sample:
    numbers = np.arange(1, value.bits.size + 1, dtype=np.uint64)
    return Sample.clean(numbers.reshape(value.bits.shape))


def _forbid(call: OpCall, rows: Rows, elements: Mask, cause: str) -> None:
    if np.count_nonzero(elements):
        call.forbid_rows(rows[elements.reshape(len(rows), -1).any(axis=1)], cause)


@means(scf.FORALL)
def _forall(call: OpCall) -> Sequence[Sample]:
    (body,), bounds = call.op.regions, scf.forall_bounds(call.op)
    shared = body.arguments[len(bounds) :]
    initial = call.operands[len(call.operands) - len(shared) :]
    given = {}
    for position, value in enumerate(call.op.operands[: len(call.operands) - len(shared)]):
        call.forbid(call.operands[position].poison, "a bound or the step is poison")
        given[value] = call.number(position, signed=True)
    axes = []
    for axis in bounds:
        lower, upper, step = (
            given[n] if n in given else np.full(call.sets, n, object) for n in axis
        )
        axes.append((lower, step, np.array(count_trips(call, (lower, upper, step), 64), object)))
    total = np.array(require_few_steps(call, np.prod([trips for *_, trips in axes], 0).tolist()))

    accesses = sorted(_accesses(body, shared), key=lambda access: not access.writes)
    probed, carried = _with_probes(body, shared, accesses), Carried(call, initial)
    numbers = list(map(_numbered, initial))
    writers = [np.zeros(1 + value.bits.size, np.int32) for value in initial]
    with call.scope.heap.in_parallel() as threads:
        while carried.go_on(threads.current < total[carried.rows]):
            rows, counters = carried.rows, []
            rest = np.full(len(rows), threads.current)
            for lower, step, trips in axes:
                counters.append(
                    Sample.clean(wrap(lower[rows] + rest % trips[rows] * step[rows], 64))
                )
                rest = rest // trips[rows]
            threads.current += 1
            arguments = [*counters, *carried.values, *(each.take(rows) for each in numbers)]
            yielded = call.scope.run(probed, arguments, rows)
            carried.update(yielded[: len(shared)])
            for (which, writes, op), elements in zip(accesses, yielded[len(shared) :], strict=True):
                writer = writers[which][elements.bits]
                if writes:
                    _forbid(call, rows, writer != 0, "two parallel inserts overlap")
                    writers[which][elements.bits] = threads.current
                else:
                    others = (writer != threads.current) & (elements.bits != _NONE)
                    _forbid(call, rows, others, _NOT_ITS_OWN if op else _MAY_NOT_BE_ITS_OWN)
    return carried.results
