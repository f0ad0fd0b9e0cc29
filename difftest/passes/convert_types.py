"""The driver of the passes that hold each of a kernel's values in other types, or in several."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import islice

from difftest.ir.builder import Builder
from difftest.ir.ops import scf
from difftest.ir.program import Op, Region, Value
from difftest.ir.types import Type


class TypeConverter(ABC):
    """A subclass converts the plain ops. Loops and branches then pass on each value's parts."""

    build: Builder

    @abstractmethod
    def convert_op(self, op: Op) -> None:
        """For an op without regions."""

    @abstractmethod
    def part_types(self, type_: Type) -> Sequence[Type]: ...

    @abstractmethod
    def parts(self, value: Value) -> Sequence[Value]: ...

    @abstractmethod
    def bind(self, value: Value, parts: Sequence[Value]) -> None: ...

    def condition(self, value: Value) -> Value:
        (only,) = self.parts(value)
        return only

    def bound(self, value: Value) -> Value:
        """A loop's bound or step."""
        (only,) = self.parts(value)
        return only

    def bind_counter(self, value: Value, counter: Value) -> None:
        self.bind(value, [counter])

    def convert_ops(self, ops: Iterable[Op]) -> None:
        for op in ops:
            if op.kind.regions:
                self._convert_control(op)
            else:
                self.convert_op(op)

    def _convert_control(self, op: Op) -> None:
        if op.kind is scf.FOR:
            operands = [*map(self.bound, op.operands[:3]), *self._all_parts(op.operands[3:])]
        elif op.kind is scf.IF:
            operands = [self.condition(op.operands[0])]
        else:
            operands = self._all_parts(op.operands)
        regions = tuple(
            self._region(region, op.kind is scf.FOR, op.kind is scf.WHILE and number == 0)
            for number, region in enumerate(op.regions)
        )
        self._bind_all(op.results, self.build.multiple(op.kind, *operands, regions=regions))

    def _region(self, region: Region, counts: bool, decides: bool) -> Region:
        """If it `counts` its first argument is a counter, and if it `decides` it yields a
        condition first."""

        def fill(*parts: Value) -> list[Value]:
            if counts:
                self.bind_counter(region.arguments[0], parts[0])
            self._bind_all(region.arguments[counts:], parts[counts:])
            self.convert_ops(region.ops)
            condition = map(self.condition, region.results[:decides])
            return [*condition, *self._all_parts(region.results[decides:])]

        types = [part for value in region.arguments for part in self.part_types(value.type)]
        return self.build.region(types, fill)

    def _all_parts(self, values: Iterable[Value]) -> list[Value]:
        return [part for value in values for part in self.parts(value)]

    def _bind_all(self, values: Iterable[Value], parts: Iterable[Value]) -> None:
        remaining = iter(parts)
        for value in values:
            self.bind(value, list(islice(remaining, len(self.part_types(value.type)))))
