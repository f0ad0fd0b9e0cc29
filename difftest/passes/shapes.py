"""Every value's shape, as expressions in the module's run-time sizes and in late ones.

Only a kernel can compute a late size. So a tensor that has one gets a buffer with room for the
most that the size can be, and lies at the start of it.
"""

from collections.abc import Callable, Iterable, Sequence

from difftest.ir import limits
from difftest.ir.case import as_signed
from difftest.ir.expr import Expr, Size, combine, product
from difftest.ir.ops import arith, scf
from difftest.ir.ops.positions import Shape, fill
from difftest.ir.program import Op, Program, Value
from difftest.ir.sizes import SIZE_ARITHMETIC, SizeSource, size_sources, size_values
from difftest.ir.types import ADDRESS, DYNAMIC


def substitute(size: Size, late: Callable[[Value, Size], Size]) -> Size:
    """Replace each late size, given the scalar that holds it and the most that it can be."""
    if isinstance(size, int) or size.operator == "size":
        return size
    if size.operator == "late":
        return late(size.left, size.right)
    return combine(size.operator, substitute(size.left, late), substitute(size.right, late))


def at_most(size: Size) -> Size:
    """Shapes only add and multiply their late sizes."""
    return substitute(size, lambda _, most: most)


def is_late(size: Size) -> bool:
    return at_most(size) != size


def _is_positive(size: Size) -> bool:
    return isinstance(size, int) and size > 0


class Shapes:
    def __init__(self, program: Program) -> None:
        self.sources = size_sources(program)
        self.of: dict[Value, Shape] = {value: value.type.shape for value in program.arguments}
        self.sizes: dict[Value, Size] = {}
        """The values that the host can compute: dimensions, and whatever a size comes from."""
        self.late: set[Value] = set()
        """The values that must be computed for the sake of late sizes."""
        self.decided: dict[Value, dict[int, Value]] = {}
        """For a tensor that leaves a region, a made-up scalar for each size that leaves with it."""
        self._most: dict[Value, Size] = {}
        self._in_regions: set[Value] = set()
        for number, (position, axis) in enumerate(self.sources):
            argument, size = program.arguments[position], Expr("size", number)
            if axis is None:
                self.sizes[argument] = size
            else:
                shape = self.of[argument]
                self.of[argument] = [*shape[:axis], size, *shape[axis + 1 :]]
        self._needed, self._constants = size_values(program), program.constants()
        self._visit(program.ops, nested=False)

    def count(self, value: Value) -> Size:
        return product(self.of[value])

    def capacity(self, value: Value) -> Size:
        """The elements of its buffer. In a region that never runs, a size may be anything."""
        count = self.count(value)
        if value in self._in_regions or (self.late and is_late(count)):
            return combine("min", combine("max", at_most(count), 1), limits.MAX_ELEMENTS)
        return count

    def has_late_size(self, value: Value) -> bool:
        return bool(self.late) and is_late(self.count(value))

    def ask_host(self, position: int, result: Value) -> Size:
        """A result's elements, by sizes that the caller gives since it knows what to expect."""
        shape: list[Size] = []
        for axis, size in enumerate(result.type.shape):
            shape.append(Expr("size", len(self.sources)) if size == DYNAMIC else size)
            self.sources += (SizeSource(position, axis),) * (size == DYNAMIC)
        return product(shape)

    def size(self, value: Value, most: Size = limits.MAX_ELEMENTS) -> Size:
        """An operand that is a size. In a region that never runs, it may not be positive."""
        if value in self.sizes:
            size = self.sizes[value]
            return max(size, 1) if isinstance(size, int) else size
        self.late.add(value)
        return Expr("late", value, combine("min", self._most.get(value, most), most))

    def _visit(self, ops: Iterable[Op], nested: bool) -> None:
        for op in ops:
            for value in op.results:
                self.of[value] = value.type.shape
            if nested:
                self._in_regions.update(op.results)
            if op.kind.regions:
                self._visit_regions(op)
            if op.kind.loops or op.kind.branches or not op.results:
                continue
            if op.kind.reads_size:
                axis = self._constants[op.operands[1]][0]
                self.sizes[op.result] = self.of[op.operands[0]][axis]
            elif op.result in self._needed:
                self._visit_size(op, nested)
            elif op.kind.nest:
                self._inherit(op.results, op.operands[-len(op.results) :])
            elif not op.type.is_static:
                self.of.update(dict.fromkeys(op.results, self._dynamic_shape(op)))
            if op.kind.sizes:
                self.late.update(size for size in op.kind.sizes(op) if size not in self.sizes)

    def _visit_size(self, op: Op, nested: bool) -> None:
        if op.kind.constant:
            number = as_signed(op.attr("value")[0], op.type.bits)
            if -(2**31) <= number < 2**31:
                self.sizes[op.result] = number
            return
        known = [
            self.sizes[x] for x in op.operands if x in self.sizes and not is_late(self.sizes[x])
        ]
        if op.kind in SIZE_ARITHMETIC and len(known) == 2:
            may_divide_by_zero = nested and op.kind.divides and not _is_positive(known[1])
            if not may_divide_by_zero:
                self.sizes[op.result] = combine(SIZE_ARITHMETIC[op.kind], *known)
                return
        bounds = [bound for x in op.operands if (bound := self._bound(x)) is not None]
        if op.kind is arith.MINSI and bounds:
            self._most[op.result] = combine("min", bounds[0], bounds[-1])
        elif op.kind in (arith.MAXSI, arith.ADDI) and len(bounds) == 2:
            self._most[op.result] = combine(SIZE_ARITHMETIC[op.kind], *bounds)
        elif op.kind is arith.REMUI and (divisor := self._bound(op.operands[1])) is not None:
            self._most[op.result] = divisor

    def _bound(self, value: Value) -> Size | None:
        """The most that a scalar can be, if that is known."""
        if value in self._constants:
            return as_signed(self._constants[value][0], value.type.bits)
        return at_most(self.sizes[value]) if value in self.sizes else self._most.get(value)

    def _visit_regions(self, op: Op) -> None:
        """A value that a loop carries keeps its size."""
        for number, region in enumerate(op.regions):
            self.of.update((value, value.type.shape) for value in region.arguments)
            self._in_regions.update(region.arguments)
            if op.kind is scf.FOR:
                self._inherit(region.arguments[1:], op.operands[3:])
                if (upper := self._bound(op.operands[1])) is not None:
                    self._most[region.arguments[0]] = upper
            elif op.kind is scf.WHILE and number:
                self._leave(region.arguments, op, [op.regions[0].results[1:]])
            elif op.kind is scf.WHILE:
                self._inherit(region.arguments, op.operands)
            self._visit(region.ops, nested=True)
        if op.kind is scf.FOR:
            self._inherit(op.results, op.operands[3:])
        elif op.kind is scf.WHILE:
            self._inherit(op.results, op.regions[1].arguments)
        elif op.kind.branches:
            self._leave(op.results, op, [region.results for region in op.regions])

    def _inherit(self, values: Iterable[Value], sources: Iterable[Value]) -> None:
        for value, source in zip(values, sources, strict=True):
            self.of[value] = self.of[source]

    def _leave(self, values: Sequence[Value], op: Op, yields: Sequence[Sequence[Value]]) -> None:
        """`values` take the sizes of whichever region yields."""
        for value, *sources in zip(values, *yields, strict=True):
            shape = self.of[value] = list(self.of[sources[0]])
            for axis, (first, last) in enumerate(zip(shape, self.of[sources[-1]], strict=True)):
                if first != last or is_late(first):
                    made_up = Value(-1 - len(self.of), ADDRESS)
                    self.of[made_up], self.decided.setdefault(value, {})[axis] = (), made_up
                    most = combine("max", at_most(first), at_most(last))
                    shape[axis] = Expr("late", made_up, most)
                    self.late.update(op.results)

    def _dynamic_shape(self, op: Op) -> Shape:
        if op.kind.result_shape:
            return op.kind.result_shape(op, self.of.__getitem__)
        if op.kind.sizes and op.kind.extracts:
            # A slice is no larger than its source.
            axes = zip(op.attr("sizes"), self.of[op.operands[0]], strict=True)
            room = iter([at_most(whole) for size, whole in axes if size == DYNAMIC])
            return fill(op.type.shape, op.kind.sizes(op), lambda size: self.size(size, next(room)))
        if op.kind.sizes and not op.kind.inserts:
            return fill(op.type.shape, op.kind.sizes(op), self.size)
        return self.of[op.operands[op.kind.main_operand]]
