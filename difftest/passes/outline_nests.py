"""A `linalg.generic` becomes a work item for each element of a result, with loops that reduce.

Where one work item is wanted, or the results' maps leave no choice, it becomes a plain loop nest.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from difftest.ir.affine import AffineExpr, Input, Term
from difftest.ir.builder import Builder
from difftest.ir.expr import Size
from difftest.ir.ops import linalg
from difftest.ir.ops.nests import extents, nest_of, open_points
from difftest.ir.ops.positions import coordinates, flatten
from difftest.ir.program import Op, Value, uses
from difftest.ir.types import INDEX, Type, integer
from difftest.passes.outliner import Outliner, Rules

Point = Mapping[int, Size]
"""The counters of the loops that are open."""
Visit = Callable[[Point, Sequence[Value]], Sequence[Value]]
"""From a point and the registers that the loops carry, their next values."""


def _may_be_negative(expr: AffineExpr) -> bool:
    if isinstance(expr, Term):
        return _may_be_negative(expr.left) or _may_be_negative(expr.right)
    return isinstance(expr, int) and expr < 0


def _position(expr: AffineExpr, point: Point) -> Size:
    if isinstance(expr, int):
        return expr
    if isinstance(expr, Input):
        return point[expr.position]
    left, right = _position(expr.left, point), _position(expr.right, point)
    if expr.operator in ("+", "*"):
        return left + right if expr.operator == "+" else left * right
    assert isinstance(right, int)
    # Sizes divide as unsigned. A defined map stays above -2^30, so this many divisors lift it.
    lift = (2**30 // right + 1) * _may_be_negative(expr.left)
    left = left + (lift * right + (right - 1) * (expr.operator == "ceildiv"))
    return left % right if expr.operator == "mod" else left // right - lift


class _Nest:
    def __init__(self, out: Outliner, op: Op) -> None:
        self.out, self.op, nest = out, op, nest_of(op)
        self.maps, self.first_output = nest.maps, len(op.operands) - nest.outputs
        self.sizes = extents(nest, [out.shape(operand) for operand in op.operands])
        self.body, self.counted = open_points(op.regions[0])
        self.used = {*self.body.results, *(value for each in self.body.ops for value in uses(each))}

    def emit(self) -> None:
        out, outputs = self.out, self.maps[self.first_output :]
        kept = sorted(outputs[0].picks or ())
        if any(map_.picks is None or sorted(map_.picks) != kept for map_ in outputs):
            for start, result in zip(
                self.op.operands[self.first_output :], self.op.results, strict=True
            ):
                out.copy(start, out.home(result))
            self._loops(range(len(self.sizes)), {}, (), self._update)
        elif out.nested or out.prefers_loops:
            self._loops(kept, {}, (), lambda point, _: self._store(point, self._reduce(point)))
        else:
            for number, result in enumerate(self.op.results):
                out.per_element(out.home(result), partial(self._element, number))

    def _loops(
        self, loops: Sequence[int], point: Point, carried: Sequence[Value], visit: Visit
    ) -> Sequence[Value]:
        if not loops:
            with self.out.serially():
                return visit(point, carried)

        def turn(counter: Size, *values: Value) -> Sequence[Value]:
            return self._loops(loops[1:], {**point, loops[0]: counter}, values, visit)

        return self.out.loop(self.sizes[loops[0]], turn, *carried)

    def _place(self, operand: int, point: Point) -> Size:
        at = [_position(result, point) for result in self.maps[operand].results]
        return flatten(at, self.out.shape(self.op.operands[operand]))

    def _read(self, operand: int, point: Point) -> Value:
        build, value = self.out.build, self.op.operands[operand]
        if self.body.arguments[operand] not in self.used:
            return build.constant(0, Type(integer(value.type.bits)))
        return self.out.read(value, build, self._place(operand, point))

    def _step(self, point: Point, totals: Sequence[Value]) -> Sequence[Value]:
        build = self.out.build
        inputs = [self._read(operand, point) for operand in range(self.first_output)]
        counters = [build.resize(build.compute(point[loop]), INDEX.bits) for loop in self.counted]
        return self.out.inline(self.body, [*inputs, *totals, *counters])

    def _reduce(self, point: Point) -> Sequence[Value]:
        """Run the loops that are not open yet, with the totals in registers."""
        starts = [self._read(n, point) for n in range(self.first_output, len(self.maps))]
        rest = [loop for loop in range(len(self.sizes)) if loop not in point]
        return self._loops(rest, point, starts, self._step)

    def _element(self, number: int, _: Builder, index: Size) -> Value:
        at = coordinates(index, self.out.shape(self.op.results[number]))
        loops = self.maps[self.first_output + number].picks or ()
        return self._reduce(dict(zip(loops, at, strict=True)))[number]

    def _addresses(self, point: Point) -> list[tuple[int, Value]]:
        """Each result's buffer, and the point's place in it."""
        return [
            (self.out.home(result), self.out.build.compute(self._place(operand, point)))
            for operand, result in enumerate(self.op.results, self.first_output)
        ]

    def _store(self, point: Point, values: Sequence[Value]) -> tuple[()]:
        for value, address in zip(values, self._addresses(point), strict=True):
            self.out.build.store(value, *address)
        return ()

    def _update(self, point: Point, _: Sequence[Value]) -> tuple[()]:
        totals = [
            self.out.build.load(*address, Type(integer(result.type.bits)))
            for address, result in zip(self._addresses(point), self.op.results, strict=True)
        ]
        return self._store(point, self._step(point, totals))


RULES: Rules = {
    linalg.GENERIC: lambda out, op: _Nest(out, op).emit(),
    linalg.INDEX: lambda out, op: None,  # Its nest passes the counter in.
}
