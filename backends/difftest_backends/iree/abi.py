"""How values cross between the host and a compiled function."""

from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from difftest.ir.case import Bits
from difftest.ir.types import I1, I64, INDEX, Type, tensor

DENSE_BITS = frozenset((2, 4, 8, 16, 32, 64))
"""The widths that IREE always stores with no spare bits."""

_INTEGER, _BOOLEAN, _FLOAT = 0x10, 0x13, 0x21
"""From `iree_hal_numerical_type_bits_t`."""


def as_tensor(type_: Type) -> Type:
    """IREE narrows `index` to 32 bits on some targets, so ours travels as i64."""
    return tensor(type_.shape, I64 if type_.element == INDEX else type_.element)


class Port(NamedTuple):
    """An argument or a result of the compiled function."""

    type: Type
    slot: int
    """The bits that each element takes in the buffer."""

    @classmethod
    def of(cls, type_: Type) -> "Port":
        """IREE has no buffer type for odd widths, so those cross zero-extended."""
        type_ = as_tensor(type_)
        if type_.element == I1:
            return cls(type_, 8)
        if type_.bits in DENSE_BITS:
            return cls(type_, type_.bits)
        slot = max(8, 1 << type_.bits.bit_length())
        return cls(type_.with_bits(slot), slot)

    @classmethod
    def bare(cls, type_: Type) -> "Port":
        """With its own width, for a function that is only compiled."""
        return cls.of(type_)._replace(type=as_tensor(type_))

    @property
    def element_type(self) -> int:
        """Its `iree_hal_element_type_t`."""
        if self.type.element == I1:
            return _BOOLEAN << 24 | 8
        return (_FLOAT if self.type.element.kind == "float" else _INTEGER) << 24 | self.slot

    def length(self, shape: tuple[int, ...]) -> int:
        """In bytes."""
        return -(-prod(shape) * self.slot // 8)

    def encode(self, value: Bits) -> NDArray[np.uint8]:
        """One row of bytes for each input set."""
        flat = np.ascontiguousarray(value.reshape(len(value), -1, 1), dtype="<u8")
        bits = np.unpackbits(flat.view(np.uint8), axis=2, count=self.slot, bitorder="little")
        return np.packbits(bits.reshape(len(value), -1), axis=1, bitorder="little")

    def decode(self, rows: NDArray[np.uint8], shape: tuple[int, ...]) -> Bits:
        used = prod(shape) * self.slot
        bits = np.unpackbits(rows, axis=1, count=used, bitorder="little")
        slots = bits.reshape(len(rows), *shape, self.slot).astype(np.uint64)
        elements: Bits = slots @ (np.uint64(1) << np.arange(self.slot, dtype=np.uint64))
        return elements


class WrongShape(Exception):
    def __init__(self, port: Port) -> None:
        super().__init__(f"a result of type {port.type} has a wrong shape or length")
