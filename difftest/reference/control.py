"""Loops, branches and calls. A region runs on just those input sets that take it."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from difftest.ir import limits
from difftest.ir.edit import writes_memory
from difftest.ir.ops import func, scf
from difftest.reference.scope import steps_of
from difftest.reference.values import (
    Exact,
    Limit,
    Mask,
    OpCall,
    Rows,
    Sample,
    UnevenSizeError,
    fits,
    means,
    wrap,
)

_SMALL = 2**20


class Carried:
    """The values that a loop passes from turn to turn, on the rows that are still in it."""

    def __init__(self, call: OpCall, values: Sequence[Sample]) -> None:
        self._scope, self.rows = call.scope, np.arange(call.sets)
        self.values, self.results = values, values

    def update(self, values: Sequence[Sample]) -> None:
        for old, new in zip(self.values, values, strict=True):
            if old.bits.shape != new.bits.shape:
                raise UnevenSizeError("a value's size changes from one turn to the next")
        self.values = values

    def go_on(self, wanted: Mask) -> bool:
        """Let the other rows leave, with the undefined ones. Says whether any remain."""
        staying = wanted & self._scope.still_defined(self.rows)
        if np.count_nonzero(staying) < len(staying):
            pairs = zip(self.results, self.values, strict=True)
            self.results = [old.with_rows(self.rows, new) for old, new in pairs]
            self.rows, self.values = self.rows[staying], [v.take(staying) for v in self.values]
        return len(self.rows) > 0


def count_trips(call: OpCall, bounds: tuple[Exact, Exact, Exact], bits: int) -> Exact:
    lower, upper, step = bounds
    call.forbid(step <= 0, "the step is not positive")
    trips: Exact = np.maximum(-((lower - upper) // np.maximum(step, 1)), 0)
    call.forbid(~fits(lower + trips * step, bits, signed=True), "the counter overflows")
    return trips


def require_few_steps(call: OpCall, trips: Exact) -> Rows:
    """Refuse a long loop before its first turn. Gives the trips as machine integers."""
    too_long = trips * steps_of(call.op.regions[0]) > limits.MAX_STEPS
    call.forbid(too_long, Limit(f"the loop is over the limit of {limits.MAX_STEPS} steps"))
    return np.where(too_long, 0, trips).astype(np.intp)


def count_through(
    call: OpCall, bounds: tuple[Exact, Exact, Exact], initial: Sequence[Sample]
) -> Sequence[Sample]:
    """Run the op's body for each count from the lower bound up to the upper one, by the step.

    The bounds come in int64, which is exact only while they are small.
    """
    if np.count_nonzero(np.concatenate(bounds).view(np.uint64) + _SMALL > 2 * _SMALL):
        bounds = bounds[0].astype(object), bounds[1].astype(object), bounds[2].astype(object)
    (body,), (lower, _, step) = call.op.regions, bounds
    bits, carried = body.arguments[0].type.bits, Carried(call, initial)
    trips = require_few_steps(call, count_trips(call, bounds, bits))
    if not (np.count_nonzero(lower != lower[:1]) or np.count_nonzero(step != step[:1])):
        lower, step = lower[:1], step[:1]
    counts = wrap(lower + np.arange(trips.max(initial=0))[:, None] * step, bits)
    if counts.shape[1] < call.sets:
        counts = counts.repeat(call.sets, axis=1)
    ends, undefined = set(trips.tolist()), -1
    for turn in count():
        # No row leaves unless its trips end here, or it has just become undefined.
        if turn in ends or undefined != call.scope.undefined_sets:
            undefined = call.scope.undefined_sets
            if not carried.go_on(turn < trips[carried.rows]):
                break
        counter = Sample.clean(counts[turn][carried.rows])
        carried.update(call.scope.run(body, [counter, *carried.values], carried.rows))
    return carried.results


@means(scf.FOR)
def _for(call: OpCall) -> Sequence[Sample]:
    for bound in call.operands[:3]:
        call.forbid(bound.poison, "a bound or the step is poison")
    lower, upper, step = (call.unchanged_number(n, signed=True) for n in range(3))
    return count_through(call, (lower, upper, step), call.operands[3:])


def branch(call: OpCall, chosen: Rows, arguments: Sequence[Sample] = ()) -> Sequence[Sample]:
    """`chosen` numbers the region that each input set takes."""
    if call.sets and not np.count_nonzero(chosen != chosen[0]):
        return call.scope.run(call.op.regions[chosen[0]], arguments, np.arange(call.sets))
    results: list[Sample] | None = None
    for number in np.unique(chosen) if call.sets else [0]:
        rows = np.flatnonzero(chosen == number)
        yielded = call.scope.run(call.op.regions[number], [a.take(rows) for a in arguments], rows)
        # The first branch's row 0 stands in for the rows that later branches give.
        results = results or [value.take(np.zeros(call.sets, np.intp)) for value in yielded]
        results = [old.with_rows(rows, new) for old, new in zip(results, yielded, strict=True)]
    return results or []


@means(scf.IF)
def _if(call: OpCall) -> Sequence[Sample]:
    call.forbid(call.operands[0].poison, "the condition is poison")
    return branch(call, (call.operands[0].bits == 0).astype(np.intp))


@means(scf.INDEX_SWITCH)
def _index_switch(call: OpCall) -> Sequence[Sample]:
    call.forbid(call.operands[0].poison, "the index is poison")
    regions = {case: number for number, case in enumerate(call.op.attr("cases"), 1)}
    return branch(call, np.array([regions.get(n, 0) for n in call.number(0, signed=True)], np.intp))


@means(func.CALL)
def _call(call: OpCall) -> Sequence[Sample]:
    return call.scope.run(call.op.regions[0], call.operands, np.arange(call.sets))


def _equal_rows(old: Sequence[Sample], new: Sequence[Sample]) -> Mask:
    equal = np.ones(len(old[0].bits), bool)
    for before, after in zip(old, new, strict=True):
        equal &= (before.bits == after.bits).reshape(len(equal), -1).all(axis=1)
    return equal


@means(scf.WHILE)
def _while(call: OpCall) -> Sequence[Sample]:
    before, after = call.op.regions
    carried = Carried(call, call.scope.run(before, call.operands, np.arange(call.sets)))
    earlier, turn, is_pure = carried.values, 0, not writes_memory(call.op)
    while carried.go_on((carried.values[0].bits != 0) & ~carried.values[0].poison):
        passed = call.scope.run(after, carried.values[1:], carried.rows)
        carried.update(call.scope.run(before, passed, carried.rows))
        # Comparing with the last turn that is a power of two finds a cycle of any length.
        if is_pure and len(earlier[0].bits) == len(carried.rows):
            stuck = _equal_rows(earlier, carried.values) & (carried.values[0].bits != 0)
            call.forbid_rows(carried.rows[stuck], "the loop never ends")
        turn += 1
        earlier = earlier if turn & turn - 1 else carried.values
    call.forbid(carried.results[0].poison, "the condition is poison")
    return carried.results[1:]
