"""A program under construction: a builder that keeps to a subset and can take a step back."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from difftest.generate import ratios
from difftest.generate.choices import Choices
from difftest.generate.type_picker import Rejected, TypePicker
from difftest.ir.builder import Builder, Operand
from difftest.ir.edit import assemble, live_ops
from difftest.ir.ops import tensor
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Attrs, Program, Value
from difftest.ir.types import DYNAMIC, I1, INDEX, Element, Type, scalar

_KEEPS_SIZES = ("unary", "binary", "compare", "select", "cast", "extended", "tosa", "table")
_OF_ARGUMENTS = -1


class ProgramBuilder(Builder):
    def __init__(self, types: TypePicker, choose: Choices, max_ops: int) -> None:
        super().__init__()
        self.types, self.choose, self.max_ops = types, choose, max_ops
        self.size = 0
        self.pool: list[Value] = []
        """The values that later steps may use."""
        self.unused: list[Value] = []
        """Results of steps that nothing has used yet. They are returned."""
        self.constants_only = False
        """Whether constants stand in for new arguments."""
        self._size_classes: dict[Value, int] = {}
        """Dynamic values of one shape and one size class have equal run-time sizes."""
        self._exempt = False

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Undo what the block added if it is rejected."""
        before = self.arguments, self.size, len(self.ops), len(self.pool), dict(self._shared)
        try:
            yield
        except Rejected:
            self.arguments, self.size, ops, pool, self._shared = before
            del self.ops[ops:], self.pool[pool:]
            raise

    @contextmanager
    def outside_subset(self) -> Iterator[None]:
        """Let in the constants, indices and conditions that an op cannot do without."""
        before, self._exempt = self._exempt, True
        try:
            yield
        finally:
            self._exempt = before

    def has(self, kind: OpKind) -> bool:
        return kind.name in self.types.subset.ops

    def append(
        self, kind: OpKind, operands: tuple[Value, ...], types: Iterable[Type], named: Attrs = ()
    ) -> tuple[Value, ...]:
        types = tuple(types)
        is_constant = kind.family == "constant"
        self.size += not is_constant
        if self.size > self.max_ops or not (self.has(kind) or (is_constant and self._exempt)):
            raise Rejected
        for type_ in types:
            # A comparison cannot do without its i1, nor an extended sum without its carry.
            is_condition = type_.element == I1 and kind.family in ("compare", "extended")
            if not is_condition:
                self._check(type_)
        results = super().append(kind, operands, types, named)
        for result in results:
            if not result.type.is_static:
                self._size_classes[result] = self._size_class_of(kind, operands, result)
        return results

    def _check(self, type_: Type) -> None:
        most = ratios.MOST_COUNT if type_.is_static else ratios.MOST_COUNT // 4
        small = type_.count <= most and type_.rank <= ratios.MOST_RANK
        if not (self._exempt or (small and self.types.allows(type_))):
            raise Rejected

    def _size_class_of(self, kind: OpKind, operands: Sequence[Value], result: Value) -> int:
        if kind is tensor.INSERT_SLICE:
            return self._size_classes[operands[1]]
        if kind.family in _KEEPS_SIZES:
            return next(self._size_classes[value] for value in operands if not value.type.is_static)
        return result.id

    def argument(self, type_: Type) -> Value:
        """Dynamic arguments of one shape are taken to have equal sizes."""
        self._check(type_)
        made = Value(self._next, type_)
        self._next += 1
        self.arguments += (made,)
        self._size_classes[made] = _OF_ARGUMENTS
        if not self._exempt:
            self.pool.append(made)
        return made

    def same_sizes(self, first: Value, second: Value) -> bool:
        a, b = first.type, second.type
        alike = a.shape == b.shape and a.container == b.container
        return alike and (a.is_static or self._size_classes[first] == self._size_classes[second])

    def has_argument_sizes(self, value: Value) -> bool:
        return value.type.is_static or self._size_classes[value] == _OF_ARGUMENTS

    def index(self, number: int) -> Value:
        with self.outside_subset():
            return self.constant(number, scalar(INDEX))

    def dim(self, value: Value, axis: int) -> Value:
        key = (self._size_classes[value], value.type.shape, axis)
        if key not in self._shared:
            with self.outside_subset():
                self._shared[key] = self.op(tensor.DIM, value, self.index(axis))
        return self._shared[key]

    def dims(self, value: Value) -> list[Value]:
        shape = value.type.shape
        return [self.dim(value, axis) for axis, size in enumerate(shape) if size == DYNAMIC]

    def sized_like(self, other: Value, kind: OpKind, element: Element, *operands: Value) -> Value:
        """A `tensor.empty` or `tensor.splat` with the sizes of `other`."""
        made = self.op(kind, *operands, *self.dims(other), to=other.type.with_element(element))
        if not made.type.is_static:
            self._size_classes[made] = self._size_classes[other]
        return made

    def like(self, operand: Operand, other: Value) -> Value:
        if not isinstance(operand, int) or other.type.is_static:
            return super().like(operand, other)
        with self.outside_subset():
            number = self.constant(operand, scalar(other.type.element))
        return self.sized_like(other, tensor.SPLAT, other.type.element, number)

    def finish(self, results: Sequence[Value]) -> Program:
        ops = live_ops(self.ops, results)
        used = {*results, *(operand for op in ops for operand in op.operands)}
        return assemble([value for value in self.arguments if value in used], ops, results)
