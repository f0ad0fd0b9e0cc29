"""The meaning of the ops that run a body at each point of some loops.

A reduction's order is not fixed, so it is undefined if two orders give different results. A body
that only joins a term to its total by an associative op is safe, and runs at all points at once.
Any other runs point by point, in every order if there are few points, and else in several.
"""

from collections.abc import Callable, Sequence
from itertools import permutations
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from difftest.ir import limits
from difftest.ir.affine import AffineExpr, AffineMap, Input
from difftest.ir.case import Bits
from difftest.ir.ops import arith, linalg, tensor
from difftest.ir.ops.kind import OpKind
from difftest.ir.ops.nests import open_points
from difftest.ir.program import Op, Region, captured, uses
from difftest.ir.types import DYNAMIC
from difftest.reference.values import (
    Limit,
    OpCall,
    Rows,
    Sample,
    SizeError,
    every_row,
    exact,
    fits,
    means,
)

Array = NDArray[Any]

ASSOCIATIVE: dict[OpKind, np.ufunc] = {
    arith.ADDI: np.add,
    arith.MULI: np.multiply,
    arith.ANDI: np.bitwise_and,
    arith.ORI: np.bitwise_or,
    arith.XORI: np.bitwise_xor,
    **dict.fromkeys((arith.MINUI, arith.MINSI), np.minimum),
    **dict.fromkeys((arith.MAXUI, arith.MAXSI), np.maximum),
}
EVERY_ORDER_UP_TO = 4
_SHUFFLED_ORDERS = 7
_ELEMENTS_AT_ONCE = 2**22
_AFFINE: dict[str, Callable[[Array, Array], Array]] = {
    "+": np.add,
    "*": np.multiply,
    "floordiv": np.floor_divide,
    "ceildiv": lambda a, b: -(-a // b),
    "mod": np.mod,
}


def joined(combiner: OpKind, width: int, join: Callable[..., Bits], *parts: Bits) -> Bits:
    """`join` gets the combiner's ufunc and the parts. Wrapping at 64 bits loses nothing."""
    bias = np.uint64(combiner.signed << width - 1)  # Flipping the sign bit orders them as signed.
    total = join(ASSOCIATIVE[combiner], *(part ^ bias for part in parts))
    return (total ^ bias) & np.uint64(2**width - 1)


def require_few(sizes: Sequence[int]) -> None:
    if prod(sizes) > limits.MAX_POINTS:
        raise SizeError(Limit(f"its loops are over the limit of {limits.MAX_POINTS} points"))


def _run(call: OpCall, body: Region, arguments: Sequence[Array | Sample]) -> list[Sample]:
    """Each argument has one row for each input set, and the same shape. So has each result."""
    given = [a if isinstance(a, Sample) else Sample.clean(a.astype(np.uint64)) for a in arguments]
    shape = (call.sets, max((argument.bits.shape[1] for argument in given), default=1))
    flat = [x.map(lambda a: (a if len(a) > 1 else a.repeat(call.sets, 0)).ravel()) for x in given]
    rows = every_row(call.sets).repeat(shape[1])
    # Each row gets its own copy of what the body captures.
    sizes = [prod(value.shape) for value in call.scope.values(captured(body))]
    step = max(_ELEMENTS_AT_ONCE // max(sum(sizes), 1), 1)
    if len(rows) <= step:
        return [each.map(lambda a: a.reshape(shape)) for each in call.scope.run(body, flat, rows)]
    runs = [
        call.scope.run(body, [a.take(part) for a in flat], rows[part])
        for part in np.split(np.arange(len(rows)), range(step, len(rows), step))
    ]
    return [
        Sample(*(np.concatenate(field).reshape(shape) for field in zip(*parts, strict=True)))
        for parts in zip(*runs, strict=True)
    ]


def _elements(flat: Sample, places: Rows) -> Sample:
    return flat.map(lambda a: a[:, places])


def _at_points(expr: AffineExpr, points: Array) -> Array:
    if isinstance(expr, Input):
        return np.asarray(points[expr.position])
    if isinstance(expr, int):
        return np.full(points.shape[1:], expr)
    value = _AFFINE[expr.operator](_at_points(expr.left, points), _at_points(expr.right, points))
    if abs(value).max() >= 2**30:
        raise SizeError(Limit("a map computes a value that does not fit in 31 bits"))
    return value


def _loop_sizes(call: OpCall, maps: Sequence[AffineMap]) -> list[int]:
    sizes: dict[int, int] = {}
    for map_, operand in zip(maps, call.operands, strict=True):
        for result, size in zip(map_.results, operand.shape, strict=True):
            if isinstance(result, Input) and sizes.setdefault(result.position, size) != size:
                raise SizeError("the operands' run-time sizes differ")
    require_few(list(sizes.values()))
    return [sizes[loop] for loop in sorted(sizes)]


def combiners_of(nest: Op) -> list[Op] | None:
    """The op that joins a term to each total, if no more than that is done with the totals."""
    arguments, ops, yielded = nest.regions[0]
    used = [*yielded, *(value for op in ops for value in uses(op))]
    found = []
    for total, result in zip(arguments[-len(yielded) :], yielded, strict=True):
        op = next((op for op in ops if result in op.results), None)
        if op is None or op.kind not in ASSOCIATIVE or total not in op.operands:
            return None
        if (used.count(total), used.count(result)) != (1, 1):
            return None
        if op.flags and op.kind is not arith.ADDI:
            return None
        found.append(op)
    return found


class _Nest:
    """Points lie in two axes: one for all the parallel loops, and one for all the reductions."""

    def __init__(self, call: OpCall, maps: Sequence[AffineMap], reduces: Sequence[bool]) -> None:
        self.call, (self.body, read) = call, open_points(call.op.regions[0])
        sizes, order = _loop_sizes(call, maps), np.argsort(np.array(reduces, bool), kind="stable")
        self.reduced = [size for size, reduced in zip(sizes, reduces, strict=True) if reduced]
        self.shape = (prod(sizes) // prod(self.reduced), prod(self.reduced))
        points = np.indices(sizes).transpose(0, *(1 + order)).reshape(len(sizes), *self.shape)
        self.counters = [points[loop] for loop in read]
        self.places = [
            self._places(map_, operand.shape, points)
            for map_, operand in zip(maps, call.operands, strict=True)
        ]
        self.flat = [x.map(lambda a: a.reshape(call.sets, -1)) for x in call.operands]
        self.inputs = len(maps) - len(self.body.results)
        self.totals = self.body.arguments[self.inputs : len(maps)]

    def _places(self, map_: AffineMap, shape: Sequence[int], points: Array) -> Rows:
        place = np.zeros(self.shape, np.intp)
        for result, size in zip(map_.results, shape, strict=True):
            at = _at_points(result, points)
            # A loop's size is that of every axis that it alone indexes.
            if not isinstance(result, Input) and (at.min() < 0 or at.max() >= size):
                raise SizeError(f"{map_} reaches outside its operand")
            place = place * size + at
        return place

    def results(self) -> list[Sample]:
        written = []
        for place, start in zip(self.places[self.inputs :], self.flat[self.inputs :], strict=True):
            writer, here = np.full(start.shape, -1), np.arange(len(place))[:, None]
            writer[place] = here
            if (writer[place] != here).any():
                raise SizeError("two points of its parallel loops write one element")
            written.append(writer >= 0)
        combiners = combiners_of(self.call.op) if self.shape[1] > 1 else None
        results = self._at_once(combiners) if combiners else self._in_orders()
        # MLIR may drop an `outs` that the body does not read.
        read = {*self.body.results, *(value for op in self.body.ops for value in uses(op))}
        return [
            Sample(bits, poison | (~reached & (total not in read)))
            for (bits, poison), reached, total in zip(results, written, self.totals, strict=True)
        ]

    def _arguments(self, columns: Rows) -> list[Array | Sample]:
        """The inputs' elements, at these points of the reductions."""
        inputs = zip(self.flat[: self.inputs], self.places, strict=False)
        return [_elements(sample, place[:, columns].ravel()) for sample, place in inputs]

    def _at_once(self, combiners: Sequence[Op]) -> list[Sample]:
        pairs = zip(combiners, self.totals, strict=True)
        terms = tuple(op.operands[op.operands[0] == total] for op, total in pairs)
        ops = tuple(op for op in self.body.ops if op not in combiners)
        unused = [np.zeros((1, prod(self.shape)))] * len(combiners)
        counters = [counter.reshape(1, -1) for counter in self.counters]
        arguments = [*self._arguments(np.arange(self.shape[1])), *unused, *counters]
        found = _run(self.call, Region(self.body.arguments, ops, terms), arguments)
        outputs = zip(self.flat[self.inputs :], self.places[self.inputs :], strict=True)
        return [
            _accumulate(op, start, place.ravel(), term)
            for op, (start, place), term in zip(combiners, outputs, found, strict=True)
        ]

    def _orders(self) -> Rows:
        steps = np.arange(self.shape[1])
        if len(steps) <= EVERY_ORDER_UP_TO:
            return np.array(list(permutations(steps)))
        shuffled = np.random.default_rng(0).permuted([steps] * _SHUFFLED_ORDERS, axis=1)
        return np.array([steps, steps[::-1], steps.reshape(self.reduced).T.ravel(), *shuffled])

    def _in_orders(self) -> list[Sample]:
        call, orders = self.call, self._orders()
        if self.shape[1] * (len(self.body.ops) + 1) > limits.MAX_STEPS:
            raise SizeError(Limit(f"its reduction is over the limit of {limits.MAX_STEPS} steps"))
        # Each order works on its own copy of each element.
        copies, each = len(orders), np.arange(len(orders))
        outputs = [x.map(lambda a: a.repeat(copies, 1)).copy() for x in self.flat[self.inputs :]]
        for columns in orders.T:
            places = [(p[:, columns] * copies + each).ravel() for p in self.places[self.inputs :]]
            pairs = list(zip(outputs, places, strict=True))
            totals = [_elements(*pair) for pair in pairs]
            counters = [counter[:, columns].reshape(1, -1) for counter in self.counters]
            found = _run(call, self.body, [*self._arguments(columns), *totals, *counters])
            for ((bits, poison), at), new in zip(pairs, found, strict=True):
                bits[:, at], poison[:, at] = new
        if copies == 1:
            return outputs
        results = []
        for output in outputs:
            bits, poison = output.map(lambda a: a.reshape(call.sets, -1, copies))
            spoilt = np.asarray(poison.any(axis=2))
            differs = (bits != bits[..., :1]).any(axis=2) & ~spoilt
            # MLIR's own lowerings, such as that of `tosa.argmax`, count on the loops' order.
            call.forbid(differs, Limit("its result depends on the order of its reduction"))
            results.append(Sample(bits[..., 0], spoilt))
        return results


def _accumulate(combiner: Op, start: Sample, places: Rows, terms: Sample) -> Sample:
    width = combiner.type.bits

    def scatter(ufunc: np.ufunc, first: Array, rest: Array) -> Array:
        total = first.flatten()
        ufunc.at(
            total, (np.arange(len(first))[:, None] * first.shape[1] + places).ravel(), rest.ravel()
        )
        return total.reshape(first.shape)

    poison = scatter(np.logical_or, start.poison, terms.poison)
    for flag in combiner.flags:
        # Some order adds up all the positive terms first, and another all the negative ones.
        numbers = [exact(part.bits, width, flag == "nsw") for part in (start, terms)]
        for side in (np.maximum, np.minimum):
            extreme = scatter(np.add, *(side(number, 0) for number in numbers))
            poison |= ~fits(extreme, width, signed=flag == "nsw")
    return Sample(joined(combiner.kind, width, scatter, start.bits, terms.bits), poison)


def _iterate(call: OpCall, maps: Sequence[AffineMap], reduces: Sequence[bool]) -> list[Sample]:
    results = _Nest(call, maps, reduces).results()
    return [
        Sample.of(bits.reshape(start.bits.shape), poison.reshape(start.bits.shape))
        for (bits, poison), start in zip(results, call.operands[-len(results) :], strict=True)
    ]


@means(linalg.GENERIC)
def _generic(call: OpCall) -> Sequence[Sample]:
    reduces = [iterator == "reduction" for iterator in call.op.attr("iterator_types")]
    return _iterate(call, call.op.attr("indexing_maps"), reduces)


@means(linalg.MAP, linalg.REDUCE)
def _map_or_reduce(call: OpCall) -> Sequence[Sample]:
    rank, count = len(call.operands[0].shape), len(call.op.results)
    reduces = [axis in (call.op.attr("dimensions") or ()) for axis in range(rank)]
    kept = AffineMap.projection(rank, (axis for axis in range(rank) if not reduces[axis]))
    inputs = [AffineMap.identity(rank)] * (len(call.operands) - count)
    if call.op.kind is linalg.MAP:  # MLIR takes it that no map reads its `outs`.
        *read, (bits, _) = call.operands
        call.operands = [*read, Sample(bits, np.ones(bits.shape, bool))]
    return _iterate(call, inputs + [kept] * count, reduces)


@means(linalg.INDEX)
def _index(_: OpCall) -> Sequence[Sample]:
    raise SizeError("only the linalg op around it can give it a value")


def _generated(call: OpCall, shape: Sequence[int]) -> Sample:
    if not 1 <= prod(shape) <= limits.MAX_ELEMENTS:
        raise SizeError(
            Limit(f"the sizes {list(shape)} must give 1 to {limits.MAX_ELEMENTS} elements")
        )
    if any(n not in (DYNAMIC, size) for n, size in zip(call.op.type.shape, shape, strict=True)):
        raise SizeError(f"the run-time sizes do not give {call.op.type}")
    (found,) = _run(call, call.op.regions[0], [at.reshape(1, -1) for at in np.indices(shape)])
    return found.map(lambda a: a.reshape(call.sets, *shape))


def _given(static: Sequence[int], operands: Sequence[Sample]) -> list[int]:
    if any(operand.has_poison for operand in operands):
        raise SizeError("a size is poison")
    given = iter(operands)
    return [int(next(given).bits[0]) if entry == DYNAMIC else entry for entry in static]


@means(tensor.GENERATE)
def _generate(call: OpCall) -> Sequence[Sample]:
    return [_generated(call, _given(call.op.type.shape, call.operands))]


@means(tensor.PAD)
def _pad(call: OpCall) -> Sequence[Sample]:
    """MLIR may run the body inside the source too, so it must be defined there."""
    source, *dynamic = call.operands
    ends = _given(call.op.attr("low") + call.op.attr("high"), dynamic)
    axes = list(zip(ends, source.shape, ends[len(source.shape) :], strict=False))
    padded = _generated(call, [sum(parts) for parts in axes]).copy()
    inside = (slice(None), *(slice(low, low + size) for low, size, _ in axes))
    padded.bits[inside], padded.poison[inside] = source
    return [padded]
