"""Gives a program other sizes, and keeps the axes that must agree in step."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from math import prod
from typing import NamedTuple

from difftest.ir.affine import AffineExpr, Input
from difftest.ir.ops import affine, memref, packing, tensor
from difftest.ir.ops.nests import at_point, nest_of
from difftest.ir.program import Op, Program, Value, walk
from difftest.ir.types import DYNAMIC, INDEX, Type
from difftest.reduce.editing import every_value, spliced
from difftest.reduce.retype import retyped_program

_ROUNDS = 3
"""One derived size may follow from another, as the reshape of a padded tensor does."""


class Axis(NamedTuple):
    value: Value
    number: int

    @property
    def size(self) -> int:
        return self.value.type.shape[self.number]


class _Rule(NamedTuple):
    """The size of `target` follows from the sizes of `sources`."""

    target: Axis
    sources: Sequence[Axis]
    size: Callable[[Sequence[int]], int]
    is_least: bool = False
    """The target may be larger."""


def axes_of(value: Value) -> list[Axis]:
    return [Axis(value, number) for number in range(value.type.rank)]


def _values_at(op: Op) -> list[Value]:
    inner = (value for region in op.regions for value in (*region.arguments, *region.results))
    return [v for v in (*op.operands, *op.results, *inner) if v.type.container != "shape"]


def _subscripts(op: Op) -> list[tuple[Axis, AffineExpr]]:
    pairs = zip(op.operands, nest_of(op).maps, strict=False)
    return [each for v, map_ in pairs for each in zip(axes_of(v), map_.results, strict=True)]


def _ties(op: Op) -> Iterator[tuple[Axis, Axis]]:
    """Of a nest, the axes that one loop runs along. Of any other op, those of equal size."""
    if op.kind.nest:
        subscripts = combinations(_subscripts(op), 2)
        yield from ((a, b) for (a, one), (b, other) in subscripts if one == other)
        for result, start in zip(op.results[::-1], op.operands[::-1], strict=False):
            yield from zip(axes_of(result), axes_of(start), strict=False)
        return
    for first, second in combinations(dict.fromkeys(_values_at(op)), 2):
        if first.type.shape == second.type.shape and not op.attr("permutation"):
            yield from zip(axes_of(first), axes_of(second), strict=True)
        else:
            pairs = ((a, b) for a in axes_of(first) for b in axes_of(second))
            yield from ((a, b) for a, b in pairs if a.size == b.size > 1)


def _window_rules(op: Op) -> Iterator[_Rule]:
    """An axis that a sliding window reads ends where the last window does."""
    subscripts = _subscripts(op)
    along = {at.position: axis for axis, at in subscripts if isinstance(at, Input)}
    loops = [along[loop] for loop in sorted(along)]
    for axis, at in subscripts:
        if not isinstance(at, Input | int):

            def reach(sizes: Sequence[int], at: AffineExpr = at) -> int:
                ends = [0] * len(sizes), [max(size - 1, 0) for size in sizes]
                return 1 + max(at_point(at, end) for end in ends)

            yield _Rule(axis, loops, reach)


def _reshape_rules(op: Op) -> Iterator[_Rule]:
    narrow, wide = sorted((op.operands[0], op.result), key=lambda value: value.type.rank)
    groups = op.attr("reassociation") or [range(wide.type.rank)] * (narrow.type.rank == 1)
    for axis, group in zip(axes_of(narrow), groups, strict=False):
        if len(group) > 1:
            yield _Rule(axis, [Axis(wide, number) for number in group], prod)


def _tile_rules(op: Op) -> Iterator[_Rule]:
    """A last tile that was partly padding stays so."""
    plain, packed = sorted(op.operands[:2], key=lambda value: value.type.rank)
    order = packing.outer_order(dict(op.attrs), plain.type.rank)
    for inner, number in enumerate(op.attr("inner_dims_pos"), plain.type.rank):
        axis, tile = Axis(plain, number), Axis(packed, inner)

        def covered(sizes: Sequence[int], spare: int = -axis.size % tile.size) -> int:
            return prod(sizes) - min(spare, sizes[1] - 1)

        outer = Axis(packed, order.index(number))
        if DYNAMIC not in (outer.size, tile.size):
            yield _Rule(axis, [outer, tile], covered)


def _slice_rules(op: Op) -> Iterator[_Rule]:
    whole, part = (
        op.operands[op.kind.main_operand],
        (op.operands if op.kind.inserts else op.results)[0],
    )
    for axis, number in zip(
        axes_of(part), tensor.kept_axes(op.attr("sizes"), part.type), strict=True
    ):
        yield _Rule(Axis(whole, number), [axis], max, is_least=True)


def _scaled(source: Axis, target: Axis) -> _Rule:
    return _Rule(target, [source], lambda sizes: sizes[0] * target.size // source.size or 1)


def _grown(source: Axis, target: Axis) -> _Rule:
    return _Rule(target, [source], lambda sizes: sizes[0] + target.size - source.size)


def _rules(op: Op) -> Iterator[_Rule]:
    if op.kind.nest:
        yield from _window_rules(op)
    elif op.kind in (packing.PACK, packing.UNPACK):
        yield from _tile_rules(op)
    elif op.kind.reshapes:
        yield from _reshape_rules(op)
    elif op.kind.regroups_bits and op.type.rank:
        ends = (axes_of(value)[-1] for value in (op.operands[0], op.result))
        yield _scaled(*sorted(ends, key=lambda axis: axis.size))
    elif op.kind in (tensor.EXTRACT_SLICE, tensor.INSERT_SLICE, memref.SUBVIEW):
        yield from _slice_rules(op)
    elif op.kind is tensor.PAD:
        yield from map(_grown, axes_of(op.operands[0]), axes_of(op.result))
    elif op.kind is tensor.CONCAT:
        parts = [Axis(value, op.attr("dim")) for value in op.operands]
        yield _Rule(Axis(op.result, op.attr("dim")), parts, sum)


class Sizes:
    """A program's axes fall into classes, each of one size. Any axis stands for its class."""

    def __init__(self, program: Program) -> None:
        self.program, self._leaders = program, dict[Axis, Axis]()
        self._values = [v for v in every_value(program) if v.type.container != "shape"]
        rules: list[_Rule] = []
        for op in walk(program.ops):
            rules += _rules(op)
            for first, second in _ties(op):
                if first.size == second.size:
                    self._leaders[self.leader(first)] = self.leader(second)
        self._rules = [
            rule
            for rule in rules
            if rule.target.size != DYNAMIC
            and self.leader(rule.target) not in map(self.leader, rule.sources)
        ]
        derived = {self.leader(rule.target) for rule in self._rules if not rule.is_least}
        classes = dict.fromkeys(self.leader(axis) for v in self._values for axis in axes_of(v))
        self.free = [axis for axis in classes if axis.size != DYNAMIC and axis not in derived]
        """One axis of each class whose static size follows from no other."""

    def leader(self, axis: Axis) -> Axis:
        while (further := self._leaders.get(axis, axis)) != axis:
            axis = further
        return axis

    def resized(self, wanted: Mapping[Axis, int]) -> Program | None:
        """None if some op cannot be made to fit. The result may still be invalid or undefined."""
        new = {self.leader(axis): size for axis, size in wanted.items()}

        def size_of(axis: Axis) -> int:
            return new.get(self.leader(axis), axis.size)

        for rule in self._rules * _ROUNDS:
            sizes = [size_of(axis) for axis in rule.sources]
            if rule.is_least or sizes != [axis.size for axis in rule.sources]:
                least = size_of(rule.target) if rule.is_least else 1
                new[self.leader(rule.target)] = max(rule.size(sizes), least)
        shapes = {value: tuple(map(size_of, axes_of(value))) for value in self._values}
        kept = {size for shape in shapes.values() for size in shape}
        gone = {axis.size: size for axis, size in new.items() if axis.size not in {0, 1, *kept}}
        chosen = {v: v.type.with_shape(s) for v, s in shapes.items() if s != v.type.shape}
        return retyped_program(_with_bounds(self.program, gone), chosen=chosen)


def _with_bounds(program: Program, sizes: Mapping[int, int]) -> Program:
    """A loop that ran along an axis still does. An axis's number is no size."""
    numbers = {op.operands[1] for op in walk(program.ops) if op.kind.reads_size}

    def follow(op: Op) -> list[Op] | None:
        if op.kind.constant and op.type is Type(INDEX) and op.result not in numbers:
            return [op.with_attrs(value=tuple(sizes.get(n, n) for n in op.attr("value")))]
        if op.kind is affine.FOR:
            ends = tuple(sizes.get(end, end) for end in op.attr("upper").results)
            return [op.with_attrs(upper=op.attr("upper")._replace(results=ends))]
        return None

    return program._replace(ops=spliced(program.ops, follow))
