"""Loops and branches as basic blocks and phis, in the unrotated form that a front end gives."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from difftest.ir.ops import scf
from difftest.ir.program import Op, Region, Value

Typed = tuple[str, str]
"""An LLVM value's type, and its name or its constant."""


class Blocks(ABC):
    """The lines of a function's body."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.values: dict[int, Typed] = {}
        self.block = "entry"

    @abstractmethod
    def emit_ops(self, ops: Sequence[Op]) -> None: ...

    def define(self, type_: str, instruction: str) -> Typed:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"  {name} = {instruction}")
        return type_, name

    def start_block(self, label: str) -> None:
        self.lines.append(f"{label}:")
        self.block = label

    def jump(self, label: str) -> str:
        """Returns the block that it ends, as `branch` does."""
        self.lines.append(f"  br label %{label}")
        return self.block

    def branch(self, condition: Typed, if_true: str, if_false: str) -> str:
        self.lines.append(f"  br i1 {condition[1]}, label %{if_true}, label %{if_false}")
        return self.block

    def control(self, op: Op, operands: Sequence[Typed]) -> None:
        emit = {scf.FOR: self._for, scf.IF: self._if, scf.WHILE: self._while}[op.kind]
        self._bind(op.results, emit(op, operands, len(self.lines)))

    def _bind(self, values: Iterable[Value], made: Iterable[Typed]) -> None:
        self.values.update(zip((value.id for value in values), made, strict=True))

    def _region(self, region: Region, arguments: Iterable[Typed]) -> list[Typed]:
        self._bind(region.arguments, arguments)
        self.emit_ops(region.ops)
        return [self.values[value.id] for value in region.results]

    def _join(self, label: str, values: Iterable[Typed]) -> tuple[int, list[Typed]]:
        """Go on in a block that has a phi for each value. Also gives the line of the first."""
        source = self.jump(label)
        self.start_block(label)
        first = len(self.lines)
        return first, [self.define(t, f"phi {t} [ {name}, %{source} ]") for t, name in values]

    def _add_edge(self, first_phi: int, source: str, values: Iterable[Typed]) -> None:
        for line, (_, name) in enumerate(values, first_phi):
            self.lines[line] += f", [ {name}, %{source} ]"

    def _for(self, op: Op, operands: Sequence[Typed], number: int) -> Sequence[Typed]:
        lower, (type_, upper), (_, step), *initial = operands
        head, body, end = (f"for{number}{part}" for part in ("", ".body", ".end"))
        phis, (counter, *carried) = self._join(head, [lower, *initial])
        self.branch(self.define("i1", f"icmp slt {type_} {counter[1]}, {upper}"), body, end)
        self.start_block(body)
        yielded = self._region(op.regions[0], [counter, *carried])
        # A loop whose counter overflows is undefined.
        following = self.define(type_, f"add nsw {type_} {counter[1]}, {step}")
        self._add_edge(phis, self.jump(head), [following, *yielded])
        self.start_block(end)
        return carried

    def _while(self, op: Op, operands: Sequence[Typed], number: int) -> Sequence[Typed]:
        head, body, end = (f"while{number}{part}" for part in ("", ".body", ".end"))
        phis, carried = self._join(head, operands)
        condition, *passed = self._region(op.regions[0], carried)
        self.branch(condition, body, end)
        self.start_block(body)
        yielded = self._region(op.regions[1], passed)
        self._add_edge(phis, self.jump(head), yielded)
        self.start_block(end)
        return passed

    def _if(self, op: Op, operands: Sequence[Typed], number: int) -> Sequence[Typed]:
        then, otherwise, end = (f"if{number}.{part}" for part in ("then", "else", "end"))
        self.branch(operands[0], then, otherwise)
        self.start_block(then)
        if_true, source = self._region(op.regions[0], ()), self.jump(end)
        self.start_block(otherwise)
        phis, results = self._join(end, self._region(op.regions[1], ()))
        self._add_edge(phis, source, if_true)
        return results
