"""The lowered form of a program: buffers, and kernels that run over them in order."""

from typing import Literal, NamedTuple

from difftest.ir.expr import Size, ceil_div
from difftest.ir.program import Op
from difftest.ir.sizes import SizeSource

MACHINE_WIDTHS = (8, 16, 32, 64)


def machine_width(bits: int) -> int:
    return next(width for width in MACHINE_WIDTHS if width >= bits)


class Layout(NamedTuple):
    """Integers of `bits` bits, each zero-extended in `slot` bits, the first in the lowest."""

    bits: int
    slot: int

    def nbytes(self, count: Size) -> Size:
        """The one size rule, for the host and for kernels."""
        return count * (self.slot // 8) if self.slot >= 8 else ceil_div(count, 8 // self.slot)


class Buffer(NamedTuple):
    """`host` is how the elements lie in memory; `view` is the cells that kernels address.

    The two are equal until a pass lowers the accesses to whole bytes or words.
    """

    role: Literal["input", "output", "constant", "temporary"]
    host: Layout
    view: Layout
    elements: Size
    nbytes: Size
    position: int = 0
    """Which argument or result this is."""
    data: tuple[int, ...] = ()
    """A constant's elements, which the host writes as it does an input's."""


class Kernel(NamedTuple):
    """Runs once for each of `items` work items, in any order or all at once."""

    items: Size
    ops: tuple[Op, ...]


class Module(NamedTuple):
    sizes: tuple[SizeSource, ...]
    buffers: tuple[Buffer, ...]
    kernels: tuple[Kernel, ...]
