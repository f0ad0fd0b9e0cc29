"""A boundary through packed memory, for the pass that emulates narrow loads and stores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from difftest.ir.builder import Builder
from difftest.ir.case import Bits
from difftest.ir.printer import format_op, value_namer
from difftest.ir.program import Program, Value
from difftest.ir.types import I8, Type, tensor
from difftest_backends.mlir.boundary import FUNCTION, Boundary, Port, WrongResultError

_JUNK = 0x9E3779B97F4A7C15


def is_packed(type_: Type) -> bool:
    return type_.container != "tensor" and type_.bits in (1, 2, 4)


def in_bytes(program: Program, loads: bool) -> Program:
    """With narrow results extended to i8 if it is to keep its loads, or else narrow arguments."""
    build = Builder(
        each.type.with_bits(8) if is_packed(each.type) and not loads else each.type
        for each in program.arguments
    )
    pairs = zip(program.arguments, build.arguments, strict=True)
    renamed = {old: build.resize(new, old.type.bits) for old, new in pairs}
    build.replay(program.ops, renamed)
    results = [renamed[each] for each in program.results]
    return build.program(
        [build.resize(x, 8) if is_packed(x.type) and loads else x for x in results]
    )


def _row(type_: Type) -> Type:
    return type_ if type_.is_scalar else type_.with_shape([type_.count])


@dataclass(frozen=True)
class Packed(Boundary):
    """Scalars and vectors of 1, 2 and 4 bits lie in memrefs, `offset` elements in, among junk.

    Such a result is stored to a copy of one more argument, which the function returns.
    """

    offset: int

    def _bytes(self, type_: Type) -> int:
        """With one to spare, to show a store that goes too far."""
        return ((self.offset + type_.count) * type_.bits + 7) // 8 + 1

    def _spelled(self, type_: Type) -> str:
        if not is_packed(type_):
            return str(type_)
        return f"memref<{self._bytes(type_) * 8 // type_.bits}x{type_.element}>"

    def _access(self, memory: str, type_: Type) -> tuple[list[str], str, str]:
        """The ops that fill `memory` from its argument, the dialect that accesses it, and where.

        The pass resolves an address only in memory that the function allocates.
        """
        spelled = self._spelled(type_)
        fill = [
            f"{memory} = memref.alloc() : {spelled}",
            f"memref.copy {memory}_given, {memory} : {spelled} to {spelled}",
        ]
        place = f"{memory}[%offset] : {spelled}"
        if type_.is_scalar:
            return fill, "memref", place
        return fill, "vector", f"{place}, {_row(type_)}"

    def _load(self, name: str, type_: Type, memory: str) -> list[str]:
        fill, dialect, place = self._access(memory, type_)
        if type_ is _row(type_):
            return [*fill, f"{name} = {dialect}.load {place}"]
        reshape = f"{name} = vector.shape_cast {memory}_row : {_row(type_)} to {type_}"
        return [*fill, f"{memory}_row = vector.load {place}", reshape]

    def _store(self, name: str, type_: Type, memory: str) -> list[str]:
        lines, dialect, place = self._access(memory, type_)
        if type_ is not _row(type_):
            lines.append(f"{memory}_row = vector.shape_cast {name} : {type_} to {_row(type_)}")
            name = f"{memory}_row"
        return [*lines, f"{dialect}.store {name}, {place}"]

    def text(self) -> str:
        name = value_namer(len(self.program.arguments))
        arguments, returned, body = [], [], [f"%offset = arith.constant {self.offset} : index"]
        for number, argument in enumerate(self.program.arguments):
            if is_packed(argument.type):
                arguments.append(f"%in{number}_given: {self._spelled(argument.type)}")
                body += self._load(name(argument), argument.type, f"%in{number}")
            else:
                arguments.append(f"{name(argument)}: {argument.type}")
        body += [format_op(op, name) for op in self.program.ops]
        for number, result in enumerate(self.program.results):
            if is_packed(result.type):
                arguments.append(f"%out{number}_given: {self._spelled(result.type)}")
                body += self._store(name(result), result.type, f"%out{number}")
            returned.append(f"%out{number}" if is_packed(result.type) else name(result))
        types = ", ".join(self._spelled(result.type) for result in self.program.results)
        body.append(f"return {', '.join(returned)} : {types}")
        head = f"func.func @{FUNCTION}({', '.join(arguments)}) -> ({types}) {{"
        return "\n  ".join([head, *body]) + "\n}\n"

    def _stored(self) -> list[Value]:
        return [result for result in self.program.results if is_packed(result.type)]

    def ports(self, values: Sequence[Value]) -> list[Port]:
        return [
            Port(tensor([self._bytes(type_)], I8), True) if is_packed(type_) else Port(type_)
            for _, type_ in values
        ]

    def argument_ports(self) -> list[Port]:
        return self.ports([*self.program.arguments, *self._stored()])

    def _junk(self, type_: Type, sets: int) -> Bits:
        """One element in each slot. Every set has the same, so that a set fails alone too."""
        slots = np.arange(1, self._bytes(type_) * 8 // type_.bits + 1, dtype=np.uint64)
        return np.tile(slots * np.uint64(_JUNK) >> np.uint64(64 - type_.bits), (sets, 1))

    def _pack(self, type_: Type, slots: Bits) -> Bits:
        shifts = np.arange(0, 8, type_.bits, dtype=np.uint64)
        packed: Bits = (slots.reshape(len(slots), -1, len(shifts)) << shifts).sum(axis=2)
        return packed

    def _window(self, type_: Type) -> slice:
        return slice(self.offset, self.offset + type_.count)

    def _place(self, type_: Type, bits: Bits) -> Bits:
        slots = self._junk(type_, len(bits))
        slots[:, self._window(type_)] = bits.reshape(len(bits), -1)
        return self._pack(type_, slots)

    def encode(self, values: Sequence[Value], contents: Sequence[Bits]) -> list[Bits]:
        return [
            self._place(value.type, bits) if is_packed(value.type) else bits
            for value, bits in zip(values, contents, strict=True)
        ]

    def encode_arguments(self, contents: Sequence[Bits], sets: int) -> list[Bits]:
        blank = [self._pack(type_, self._junk(type_, sets)) for _, type_ in self._stored()]
        return self.encode(self.program.arguments, contents) + blank

    def _unpack(self, type_: Type, held: Bits) -> Bits:
        shifts = np.arange(0, 8, type_.bits, dtype=np.uint64)
        slots = (held[..., None] >> shifts & np.uint64(2**type_.bits - 1)).reshape(len(held), -1)
        bits = slots[:, self._window(type_)].reshape(len(held), *type_.shape)
        damaged = np.flatnonzero((self._place(type_, bits) != held).any(axis=1))
        if damaged.size:
            raise WrongResultError("a store changed the elements beside it", int(damaged[0]))
        return bits

    def decode_results(self, held: Sequence[Bits]) -> list[Bits]:
        return [
            self._unpack(result.type, bits) if is_packed(result.type) else bits
            for result, bits in zip(self.program.results, held, strict=True)
        ]
