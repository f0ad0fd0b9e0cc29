"""How values enter and leave the function that the passes see.

Most passes take the program as written. Those that change how a type is held cannot convert a
function's arguments and results, or act only on memory, and get a wrapped program.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from difftest.ir.builder import Builder
from difftest.ir.case import Bits
from difftest.ir.printer import format_program
from difftest.ir.program import Program, Value
from difftest.ir.types import Type

FUNCTION = "f"


class Port(NamedTuple):
    """An argument or a result of the function, once the passes have run."""

    type: Type
    in_memory: bool = False
    """Whether the tensor `type` stands for a memref."""

    def __str__(self) -> str:
        return str(self.type).replace("tensor", "memref") if self.in_memory else str(self.type)


class WrongResultError(Exception):
    """Results that are wrong whatever their values."""

    def __init__(self, cause: str, input_set: int) -> None:
        super().__init__(cause)
        self.input_set = input_set


@dataclass(frozen=True)
class Boundary:
    """The program as written."""

    program: Program

    def text(self) -> str:
        return format_program(self.program, FUNCTION)

    def unwrap(self, function: Program) -> Program:
        """From a function with the ports' types to one with the program's."""
        return function

    def ports(self, values: Sequence[Value]) -> list[Port]:
        return [Port(value.type) for value in values]

    def argument_ports(self) -> list[Port]:
        return self.ports(self.program.arguments)

    def result_ports(self) -> list[Port]:
        return self.ports(self.program.results)

    def encode(self, values: Sequence[Value], contents: Sequence[Bits]) -> list[Bits]:
        """What the ports of `values` hold."""
        return list(contents)

    def encode_arguments(self, contents: Sequence[Bits], sets: int) -> list[Bits]:
        return self.encode(self.program.arguments, contents)

    def decode_results(self, held: Sequence[Bits]) -> list[Bits]:
        """Raises WrongResultError."""
        return list(held)


def _inline(build: Builder, function: Program, arguments: Sequence[Value]) -> list[Value]:
    renamed = dict(zip(function.arguments, arguments, strict=True))
    build.replay(function.ops, renamed)
    return [renamed[result] for result in function.results]


@dataclass(frozen=True)
class Words(Boundary):
    """Some types cross as 32-bit words, the low word first."""

    splits: Callable[[Type], bool]

    def _shifts(self, value: Value) -> range:
        return range(0, value.type.bits, 32)

    def _split(self, build: Builder, values: Sequence[Value]) -> list[Value]:
        words = []
        for value in values:
            if not self.splits(value.type):
                words.append(value)
                continue
            for shift in self._shifts(value):
                words.append(build.resize(build.shrui(value, shift) if shift else value, 32))
        return words

    def _join(self, build: Builder, words: Sequence[Value], like: Sequence[Value]) -> list[Value]:
        remaining, values = iter(words), []
        for value in like:
            joined = next(remaining)
            if self.splits(value.type):
                joined = build.resize(joined, value.type.bits)
                for shift in self._shifts(value)[1:]:
                    high = build.resize(next(remaining), value.type.bits)
                    joined = build.ori(joined, build.shli(high, shift))
            values.append(joined)
        return values

    def text(self) -> str:
        build = Builder(port.type for port in self.argument_ports())
        arguments = self._join(build, build.arguments, self.program.arguments)
        results = self._split(build, _inline(build, self.program, arguments))
        return format_program(build.program(results), FUNCTION)

    def unwrap(self, function: Program) -> Program:
        build = Builder(argument.type for argument in self.program.arguments)
        words = _inline(build, function, self._split(build, build.arguments))
        return build.program(self._join(build, words, self.program.results))

    def ports(self, values: Sequence[Value]) -> list[Port]:
        ports = []
        for value in values:
            words = [Port(value.type.with_bits(32))] * len(self._shifts(value))
            ports += words if self.splits(value.type) else [Port(value.type)]
        return ports

    def encode(self, values: Sequence[Value], contents: Sequence[Bits]) -> list[Bits]:
        held: list[Bits] = []
        for value, bits in zip(values, contents, strict=True):
            words = [bits >> np.uint64(at) & np.uint64(2**32 - 1) for at in self._shifts(value)]
            held += words if self.splits(value.type) else [bits]
        return held

    def decode_results(self, held: Sequence[Bits]) -> list[Bits]:
        words, results = iter(held), []
        for result in self.program.results:
            bits = next(words)
            if self.splits(result.type):
                for shift in self._shifts(result)[1:]:
                    bits = bits | next(words) << np.uint64(shift)
                bits = bits & np.uint64(2**result.type.bits - 1)
            results.append(bits)
        return results
