"""Loops and branches. A region runs on just those input sets that take it."""

from collections.abc import Sequence

import numpy as np

from difftest.ir import limits
from difftest.ir.ops import scf
from difftest.ir.program import Region
from difftest.reference.values import Exact, OpCall, Rows, Sample, fits, means, wrap


def _turn(
    call: OpCall, body: Region, rows: Rows, first: Sequence[Sample], carried: Sequence[Sample]
) -> list[Sample]:
    yielded = call.scope.run(body, [*first, *(value.take(rows) for value in carried)], rows)
    return [old.with_rows(rows, new) for old, new in zip(carried, yielded, strict=True)]


def count_through(
    call: OpCall, bounds: tuple[Exact, Exact, Exact], carried: Sequence[Sample]
) -> Sequence[Sample]:
    """Run the op's body for each count from the lower bound up to the upper one, by the step."""
    (body,), (counter, upper, step) = call.op.regions, bounds
    bits, rows = body.arguments[0].type.bits, np.arange(call.sets)
    call.forbid(step <= 0, "the step is not positive")
    trips = np.maximum(-((counter - upper) // np.maximum(step, 1)), 0)
    too_long = trips * (len(body.ops) + 1) > limits.MAX_STEPS
    call.forbid(too_long, f"the loop is over the limit of {limits.MAX_STEPS} steps")
    call.forbid(~fits(counter + trips * step, bits, signed=True), "the counter overflows")
    while len(rows := rows[(counter[rows] < upper[rows]) & call.scope.still_defined(rows)]):
        carried = _turn(call, body, rows, [Sample.clean(wrap(counter[rows], bits))], carried)
        counter = counter + step
    return carried


@means(scf.FOR)
def _for(call: OpCall) -> Sequence[Sample]:
    for bound in call.operands[:3]:
        call.forbid(bound.poison, "a bound or the step is poison")
    lower, upper, step = (call.number(n, signed=True).astype(object) for n in range(3))
    return count_through(call, (lower, upper, step), call.operands[3:])


def branch(call: OpCall, chosen: Rows, arguments: Sequence[Sample] = ()) -> Sequence[Sample]:
    """`chosen` numbers the region that each input set takes."""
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


@means(scf.WHILE)
def _while(call: OpCall) -> Sequence[Sample]:
    (before, after), rows = call.op.regions, np.arange(call.sets)
    condition, *results = call.scope.run(before, call.operands, rows)
    while True:
        call.forbid(
            np.isin(np.arange(call.sets), rows[condition.poison]), "the condition is poison"
        )
        rows = rows[(condition.bits != 0) & call.scope.still_defined(rows)]
        if not len(rows):
            return results
        carried = call.scope.run(after, [value.take(rows) for value in results], rows)
        condition, *passed = call.scope.run(before, carried, rows)
        results = [old.with_rows(rows, new) for old, new in zip(results, passed, strict=True)]
