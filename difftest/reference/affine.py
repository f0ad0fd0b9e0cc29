"""The meaning of the affine ops."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from difftest.ir.affine import AffineExpr, AffineMap, Input, Term
from difftest.ir.ops import affine
from difftest.reference.control import branch, count_through
from difftest.reference.memory import Coordinates, locate
from difftest.reference.values import Exact, Limit, OpCall, Sample, means, wrap

_ROOM, _ROOM_OF_SIZES = 2**62, 2**31
_SMALL = 2**20


def _is_large(number: Exact) -> bool:
    return bool(np.count_nonzero(number.astype(np.uint64) > _SMALL))


def _magnitude(expr: AffineExpr, inputs: Sequence[Exact | int]) -> Exact | int:
    """A bound on every part of the expression, however MLIR reorders and expands it."""
    if isinstance(expr, int):
        return abs(expr)
    if isinstance(expr, Input):
        number = inputs[expr.position]
        return abs(number) if isinstance(number, int) else np.abs(number)
    left, right = _magnitude(expr.left, inputs), _magnitude(expr.right, inputs)
    return left * (right + (right == 0)) if expr.operator == "*" else left + right


def _value(expr: AffineExpr, inputs: Sequence[Exact]) -> Exact | int:
    if isinstance(expr, int):
        return expr
    if isinstance(expr, Input):
        return inputs[expr.position]
    left, right = _value(expr.left, inputs), _value(expr.right, inputs)
    match expr.operator:
        case "+":
            return left + right
        case "*":
            return left * right
        case "floordiv":
            return left // right
        case "ceildiv":
            return -(-left // right)
        case "mod":
            return left % right


def _dividends(expr: AffineExpr) -> Iterator[AffineExpr]:
    if isinstance(expr, Term):
        yield from (*_dividends(expr.left), *_dividends(expr.right))
        yield from [expr.left] * (expr.operator not in ("+", "*"))


def _results(call: OpCall, map_: AffineMap, operands: Sequence[Sample]) -> Coordinates:
    inputs = [operand.bits.view(np.int64) for operand in operands]
    results, is_size = [], call.op.kind.computes_index and call.scope.is_size(call.op.result)
    for expr in map_.results:
        if isinstance(expr, Input):
            results.append(inputs[expr.position])
            continue
        room = _ROOM_OF_SIZES if is_size else _ROOM
        # Most expressions stay small for any small inputs, and then int64 is exact.
        if _magnitude(expr, [_SMALL] * len(inputs)) < room and not any(map(_is_large, inputs)):
            numbers, zero = inputs, np.zeros(call.sets, np.int64)
        else:
            numbers, zero = [n.astype(object) for n in inputs], np.zeros(call.sets, object)
            cause = Limit("the affine expression may overflow")
            call.forbid(zero + _magnitude(expr, numbers) >= room, cause)
        for dividend in _dividends(expr) if is_size else ():
            cause = Limit("a size has a negative dividend")
            call.forbid(zero + _value(dividend, numbers) < 0, cause)
        results.append(wrap(zero + _value(expr, numbers), 64).astype(np.int64))
    return results


def _needed(call: OpCall, map_: AffineMap, start: int) -> Coordinates:
    """The results of a map that decide where control or an access goes."""
    operands = call.operands[start : start + affine.input_count(map_)]
    for operand in operands:
        call.forbid(operand.poison, "an index is poison")
    return _results(call, map_, operands)


@means(affine.APPLY, affine.MIN, affine.MAX)
def _arithmetic(call: OpCall) -> Sequence[Sample]:
    pick = np.maximum if call.op.kind is affine.MAX else np.minimum
    return [call.result(reduce(pick, _results(call, call.op.attr("map"), call.operands)))]


@means(affine.FOR)
def _for(call: OpCall) -> Sequence[Sample]:
    lower, upper = call.op.attr("lower"), call.op.attr("upper")
    start = reduce(np.maximum, _needed(call, lower, 0))
    end = reduce(np.minimum, _needed(call, upper, affine.input_count(lower)))
    step = np.full(call.sets, call.op.attr("step"), np.int64)
    carried = call.operands[len(call.operands) - len(call.op.results) :]
    return count_through(call, (start, end, step), carried)


@means(affine.IF)
def _if(call: OpCall) -> Sequence[Sample]:
    constraints = zip(
        _needed(call, call.op.attr("map"), 0), call.op.attr("equalities"), strict=True
    )
    broken = [value != 0 if equal else value < 0 for value, equal in constraints]
    return branch(call, np.any(broken, axis=0).astype(np.intp))


@means(affine.LOAD)
def _load(call: OpCall) -> Sequence[Sample]:
    cells = locate(call, call.operands[0], _needed(call, call.op.attr("map"), 1))
    return [call.scope.heap.read(call, cells)]


@means(affine.STORE)
def _store(call: OpCall) -> Sequence[Sample]:
    cells = locate(call, call.operands[1], _needed(call, call.op.attr("map"), 2))
    call.scope.heap.write(call, cells, call.operands[0])
    return []
