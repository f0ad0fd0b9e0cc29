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
    every_row,
    means,
    wrap,
)


class Carried:
    """The values that a loop passes from turn to turn, on the rows that are still in it."""

    def __init__(self, call: OpCall, values: Sequence[Sample]) -> None:
        self._scope, self.rows = call.scope, every_row(call.sets)
        self.values, self.results = values, values

    def update(self, values: Sequence[Sample]) -> None:
        for old, new in zip(self.values, values, strict=True):
            if old.bits.shape != new.bits.shape:
                raise UnevenSizeError("a value's size changes from one turn to the next")
        self.values = values

    def go_on(self, wanted: Mask) -> bool:
        """Let the other rows leave, with the undefined ones. Says whether any remain."""
        staying = wanted & self._scope.still_defined(self.rows)
        if (remaining := np.count_nonzero(staying)) < len(staying):
            pairs = zip(self.results, self.values, strict=True)
            self.results = [old.with_rows(self.rows, new) for old, new in pairs]
            if remaining:
                self.rows, self.values = self.rows[staying], [v.take(staying) for v in self.values]
        return bool(remaining)


def count_trips(call: OpCall, bounds: Sequence[Exact], bits: int) -> list[int]:
    """For each row, from its lower bound, upper bound and step. Most rows have the same three."""
    rows = list(zip(*[bound.tolist() for bound in bounds], strict=True))
    trips = {row: max(-((row[0] - row[1]) // max(row[2], 1)), 0) for row in set(rows)}
    half = 2 ** (bits - 1)
    stuck = {row for row in trips if row[2] <= 0}
    overflowing = {row for row in trips if not -half <= row[0] + trips[row] * row[2] < half}
    for bad, cause in ((stuck, "the step is not positive"), (overflowing, "the counter overflows")):
        if bad:
            call.forbid(np.array([row in bad for row in rows]), cause)
    return [trips[row] for row in rows]


def require_few_steps(call: OpCall, trips: list[int]) -> list[int]:
    """Refuse a long loop before its first turn, of which it then has none."""
    most = limits.MAX_STEPS // steps_of(call.op.regions[0])
    if max(trips, default=0) <= most:
        return trips
    cause = Limit(f"the loop is over the limit of {limits.MAX_STEPS} steps")
    call.forbid(np.array([turns > most for turns in trips]), cause)
    return [0 if turns > most else turns for turns in trips]


def count_through(
    call: OpCall, bounds: tuple[Exact, Exact, Exact], initial: Sequence[Sample]
) -> Sequence[Sample]:
    """Run the op's body for each count from the lower bound up to the upper one, by the step."""
    (body,), (lower, _, step), scope = call.op.regions, bounds, call.scope
    bits, carried = body.arguments[0].type.bits, Carried(call, initial)
    turns = require_few_steps(call, count_trips(call, bounds, bits))
    ends, trips, undefined = set(turns), np.array(turns), -1
    for turn in count():
        # No row leaves unless its trips end here, or it has just become undefined.
        if turn in ends or undefined != scope.undefined_sets:
            undefined = scope.undefined_sets
            if not carried.go_on(turn < trips[carried.rows]):
                break
            stride = step[carried.rows]
            counter = lower[carried.rows] + turn * stride
        arguments = [Sample.clean(wrap(counter, bits)), *carried.values]
        carried.update(scope.run(body, arguments, carried.rows))
        counter = counter + stride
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
        return call.scope.run(call.op.regions[chosen[0]], arguments, every_row(call.sets))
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
    return call.scope.run(call.op.regions[0], call.operands, every_row(call.sets))


def _equal_rows(old: Sequence[Sample], new: Sequence[Sample]) -> Mask:
    equal = np.ones(len(old[0].bits), bool)
    for before, after in zip(old, new, strict=True):
        equal &= (before.bits == after.bits).reshape(len(equal), -1).all(axis=1)
    return equal


@means(scf.WHILE)
def _while(call: OpCall) -> Sequence[Sample]:
    before, after = call.op.regions
    carried = Carried(call, call.scope.run(before, call.operands, every_row(call.sets)))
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
