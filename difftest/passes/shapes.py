"""Every value's shape, as expressions in the module's run-time sizes."""

from collections.abc import Iterable

from difftest.ir.case import as_signed
from difftest.ir.expr import Expr, Size, combine, product
from difftest.ir.ops import scf
from difftest.ir.ops.positions import Shape, fill
from difftest.ir.program import Op, Program, Value
from difftest.ir.sizes import SIZE_ARITHMETIC, size_sources, size_values


class Shapes:
    def __init__(self, program: Program) -> None:
        self.sources = size_sources(program)
        self.of: dict[Value, Shape] = {value: value.type.shape for value in program.arguments}
        self.sizes: dict[Value, Size] = {}
        """The values that the host can compute: dimensions, and whatever a size comes from."""
        for number, (position, axis) in enumerate(self.sources):
            argument, size = program.arguments[position], Expr("size", number)
            if axis is None:
                self.sizes[argument] = size
            else:
                shape = self.of[argument]
                self.of[argument] = [*shape[:axis], size, *shape[axis + 1 :]]
        self._needed, self._constants = size_values(program), program.constants()
        self._visit(program.ops)

    def _visit(self, ops: Iterable[Op]) -> None:
        needed, constants = self._needed, self._constants
        for op in ops:
            for value in op.results:
                self.of[value] = value.type.shape
            if op.kind.regions:
                self._visit_regions(op)
            if op.kind.loops or op.kind.branches or not op.results:
                continue
            if op.kind.reads_size:
                self.sizes[op.result] = self.of[op.operands[0]][constants[op.operands[1]][0]]
            elif op.result in needed and op.result in constants:
                self.sizes[op.result] = as_signed(constants[op.result][0], op.type.bits)
            elif op.result in needed:
                operands = (self.sizes[size] for size in op.operands)
                self.sizes[op.result] = combine(SIZE_ARITHMETIC[op.kind], *operands)
            elif op.kind.nest:
                self._inherit(op.results, op.operands[-len(op.results) :])
            elif not op.type.is_static:
                self.of.update(dict.fromkeys(op.results, self._dynamic_shape(op)))

    def _visit_regions(self, op: Op) -> None:
        """What is passed on keeps the shape that it first has. The outliner checks that it does."""
        passed = op.operands[2:] if op.kind is scf.FOR else op.operands
        for region in op.regions:
            self.of.update((value, value.type.shape) for value in region.arguments)
            if op.kind.loops:
                self._inherit(region.arguments, passed)
            self._visit(region.ops)
            if op.kind is scf.WHILE:
                passed = region.results[1:]
        if op.kind is scf.FOR:
            self._inherit(op.results, op.operands[3:])
        elif op.kind is scf.WHILE:
            self._inherit(op.results, op.regions[1].arguments)
        elif op.kind.branches:
            self._inherit(op.results, op.regions[0].results)

    def _inherit(self, values: Iterable[Value], sources: Iterable[Value]) -> None:
        for value, source in zip(values, sources, strict=True):
            self.of[value] = self.of[source]

    def count(self, value: Value) -> Size:
        return product(self.of[value])

    def _dynamic_shape(self, op: Op) -> Shape:
        if op.kind.result_shape:
            return op.kind.result_shape(op, self.of.__getitem__)
        if op.kind.sizes and not op.kind.inserts:
            return fill(op.type.shape, op.kind.sizes(op), self.sizes.__getitem__)
        return self.of[op.operands[op.kind.main_operand]]
