"""A program under construction: a builder that keeps to a subset and can take a step back."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from difftest.generate import ratios
from difftest.generate.choices import Choices
from difftest.generate.sampling import interesting
from difftest.generate.type_picker import Rejected, TypePicker
from difftest.ir.builder import Builder, Operand
from difftest.ir.edit import live_ops, renumbered
from difftest.ir.limits import MAX_RANK
from difftest.ir.ops import tensor
from difftest.ir.ops.kind import OpKind, SignatureError
from difftest.ir.ops.memref import as_tensor
from difftest.ir.program import Attrs, Op, Program, Region, Value, uses
from difftest.ir.types import DYNAMIC, I1, INDEX, Element, Type, scalar
from difftest.reference.values import Sample

_OF_ARGUMENTS = -1
_FOR_CONTROL = (scalar(INDEX), scalar(I1))
"""Counters and conditions, which structured ops cannot do without."""


@lru_cache(maxsize=2**15)
def accepts(
    kind: OpKind, operands: tuple[Type, ...], result: Type | None = None, named: Attrs = ()
) -> bool:
    """Whether the op's signature allows these types and attributes."""
    try:
        kind.signature(operands, result, dict(named))
    except SignatureError:
        return False
    return True


def _unobserved(value: Value) -> Sample:
    """Where nothing is evaluated, the boundaries of a type stand for its values."""
    return Sample.clean(interesting(value.type.element))


class ProgramBuilder(Builder):
    def __init__(
        self, types: TypePicker, choose: Choices, max_ops: int, structured: bool = False
    ) -> None:
        super().__init__()
        self.types, self.choose, self.max_ops = types, choose, max_ops
        self.structured = structured
        self.most_count = ratios.MOST_COUNT
        """The elements of a value, unless the program is structured."""
        self._depth, self._isolated = 0, False
        self.size = 0
        self.pool: list[Value] = []
        """The values that later steps may use."""
        self.unused: list[Value] = []
        """Results of steps that nothing has used yet. They are returned."""
        self.constants_only = False
        """Whether constants stand in for new arguments."""
        self.observe: Callable[[Value], Sample] = _unobserved
        """A value on a few input sets, for a production that fits its parameters to the data."""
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
        return kind.name in self.types.subset.ops and (self.structured or not kind.structured)

    @property
    def in_region(self) -> bool:
        return self._depth > 0

    def region(
        self,
        arguments: Iterable[Type],
        fill: Callable[..., Iterable[Value]],
        isolated: bool = False,
    ) -> Region:
        """What `fill` adds to the pool leaves it again, except for the program's new arguments."""
        outer = self.pool, self.unused, self.constants_only, self._isolated
        self.pool, self.unused = [] if isolated else list(self.pool), []
        self.constants_only |= isolated
        self._isolated |= isolated
        self._depth += 1
        try:
            return super().region(arguments, fill, isolated)
        finally:
            new = [value for value in self.pool if value in self.arguments]
            self.pool, self.unused, self.constants_only, self._isolated = outer
            self.pool += [value for value in new if value not in self.pool]
            self._depth -= 1

    def append(
        self, kind: OpKind, operands: tuple[Value, ...], types: Iterable[Type], named: Attrs = ()
    ) -> tuple[Value, ...]:
        types = tuple(types)
        self.size += not kind.constant
        if self.size > self.max_ops or not (self.has(kind) or (kind.constant and self._exempt)):
            raise Rejected
        for type_ in types:
            # A comparison cannot do without its i1, nor an extended sum without its carry.
            gives_condition = kind.compares or (kind.elementwise and kind.results > 1)
            if not (type_.element == I1 and gives_condition and not kind.broadcasts):
                self._check(type_)
        results = super().append(kind, operands, types, named)
        for result in results:
            if not result.type.is_static:
                self._size_classes[result] = self._size_class_of(kind, operands, result)
        return results

    def binary(self, kind: OpKind, left: Value, right: Operand) -> Value:
        """Idioms pick among all binary ops, and one of those may refuse this type."""
        if not accepts(kind, (left.type, left.type)):
            raise Rejected
        return super().binary(kind, left, right)

    def _check(self, type_: Type) -> None:
        if self.structured and type_ in _FOR_CONTROL:
            return
        if type_.container == "memref":
            type_ = as_tensor(type_)
        most = ratios.MOST_STRUCTURED_COUNT if self.structured else self.most_count
        small = type_.count <= (most if type_.is_static else ratios.MOST_COUNT // 4)
        small &= type_.rank <= (MAX_RANK if self.structured else ratios.MOST_RANK)
        if not (self._exempt or (small and self.types.allows(type_))):
            raise Rejected

    def _size_class_of(self, kind: OpKind, operands: Sequence[Value], result: Value) -> int:
        if kind.inserts or not (kind.sizes or kind.result_shape or kind.structured):
            return self._size_class(operands[kind.main_operand])
        return result.id

    def _size_class(self, value: Value) -> int:
        return self._size_classes.get(value, value.id)

    def argument(self, type_: Type) -> Value:
        """Dynamic arguments of one shape are taken to have equal sizes."""
        if self._isolated:
            raise Rejected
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
        return alike and (a.is_static or self._size_class(first) == self._size_class(second))

    def has_argument_sizes(self, value: Value) -> bool:
        return value.type.is_static or self._size_class(value) == _OF_ARGUMENTS

    def index(self, number: int) -> Value:
        with self.outside_subset():
            return self.constant(number, scalar(INDEX))

    def dim(self, value: Value, axis: int) -> Value:
        key = (self._size_class(value), value.type.shape, axis)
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
            self._size_classes[made] = self._size_class(other)
        return made

    def like(self, operand: Operand, other: Value) -> Value:
        if not isinstance(operand, int) or other.type.is_static:
            return super().like(operand, other)
        with self.outside_subset():
            number = self.constant(operand, scalar(other.type.element))
        return self.sized_like(other, tensor.SPLAT, other.type.element, number)

    def finish(self, results: Sequence[Value], omitted: Collection[Op] = ()) -> Program:
        """What an `omitted` op gave becomes an argument, and what only it used is returned."""
        results = [value for value in results if value not in self.arguments]
        ops = live_ops(self.ops, results)
        if not omitted:
            return self._assembled(self.arguments, ops, results)
        working = [op for op in ops if not op.kind.constant]
        cut = [op for op in working if op in omitted]
        if len(cut) == len(working):
            cut = cut[:-1]
        arguments = [*self.arguments, *(value for op in cut for value in op.results)]
        ops = [op for op in ops if op not in cut]
        read = {value for op in ops if not op.kind.reads_size for value in uses(op)}
        orphans = [v for op in cut for v in op.operands if v not in read and v not in self.known]
        results = [value for value in [*orphans, *results] if value not in arguments]
        return self._assembled(arguments, live_ops(ops, results), results)

    @staticmethod
    def _assembled(arguments: Sequence[Value], live: list[Op], results: Sequence[Value]) -> Program:
        used = {operand for op in live for operand in uses(op)}
        kept = [value for value in arguments if value in used]
        return renumbered(kept, live, list(dict.fromkeys(results)))
