"""Faults in how elements lie in bytes and words."""

from collections.abc import Callable

from difftest.ir.builder import Builder
from difftest.ir.expr import Size, ceil_div
from difftest.ir.module import Buffer, Kernel, Module
from difftest.ir.ops import kernel
from difftest.ir.program import Op, Value
from difftest.passes.access_bytes import ByteAccess
from difftest.passes.access_words import WORD, WordAccess
from difftest.passes.pack_sub_byte import pack_sub_byte
from difftest.passes.rewrite import rewrite_kernel
from difftest.selftest.plant import PlantedFault, variant


def round_down(buffer: Buffer) -> Size:
    """A packed buffer's size in bytes is rounded down."""
    return buffer.elements * buffer.host.slot // 8


def round_down_at_run_time(buffer: Buffer) -> Size:
    """A packed size is rounded down only when it is not known until run time."""
    return buffer.nbytes if isinstance(buffer.elements, int) else round_down(buffer)


def round_up_by_six(buffer: Buffer) -> Size:
    """Bits become bytes as (n + 6) / 8, which is short only for i1 with n = 1 modulo 8."""
    return (buffer.elements * buffer.host.slot + 6) // 8


class PadsKernelOnly(ByteAccess):
    """The kernel pads a packed result to a multiple of 8 elements, and the host does not."""

    def one_item_per_byte(self, body: Kernel) -> Kernel:
        return super().one_item_per_byte(body._replace(items=ceil_div(body.items, 8) * 8))


class IgnoresOffset(ByteAccess):
    """A packed load ignores the offset within the byte."""

    def offset_in_byte(self, index: Size, slot: int) -> Size:
        return 0


class OverwritesNeighbours(ByteAccess):
    """Each packed element is stored as a whole byte, over its neighbours."""

    def one_item_per_byte(self, body: Kernel) -> Kernel:
        def store_byte(op: Op, build: Builder) -> Value | tuple[()] | None:
            if op.kind is not kernel.STORE:
                return self.access(op, build)
            index, slot = build.symbol(op.operands[1]), self.view(op).slot
            shift = build.resize(build.compute(self.offset_in_byte(index, slot)), 8)
            byte = build.shli(build.resize(op.operands[0], 8), shift)
            build.store(byte, op.attr("buffer"), build.compute(index // (8 // slot)))
            return ()

        return rewrite_kernel(body, store_byte)


class DropsSeventh(ByteAccess):
    """With a static size of 7 modulo 8, a packed result loses its last element."""

    def one_item_per_byte(self, body: Kernel) -> Kernel:
        short = isinstance(body.items, int) and body.items % 8 == 7
        return super().one_item_per_byte(body._replace(items=body.items - short))


class NeverClears(WordAccess):
    """A narrow store sets its bits without clearing the slot first."""

    def store_part(
        self, build: Builder, buffer: int, word: Value, mask: Value, bits: Value
    ) -> None:
        build.multiple(kernel.ATOMIC_OR, bits, word, buffer=buffer)


class Races(WordAccess):
    """A narrow store reads, changes and writes its word without atomics, so work items race."""

    def store_part(
        self, build: Builder, buffer: int, word: Value, mask: Value, bits: Value
    ) -> None:
        others = build.andi(build.load(buffer, word, WORD), build.xori(mask, -1))
        build.store(build.ori(others, bits), buffer, word)


class LoadsLowWord(WordAccess):
    """An i64 is cut to 32 bits as it is loaded."""

    def load_pair(self, build: Builder, buffer: int, low: Value, high: Value) -> Value:
        return build.resize(build.load(buffer, low, WORD), 64)


def _sizing(name: str, nbytes: Callable[[Buffer], Size]) -> PlantedFault:
    def run(module: Module) -> Module:
        packed = pack_sub_byte.run(module)
        assert isinstance(packed, Module)
        buffers = (b._replace(nbytes=nbytes(b)) if b.host.slot < 8 else b for b in packed.buffers)
        return packed._replace(buffers=tuple(buffers))

    return variant(name, "pack-sub-byte", nbytes, run)


def _access(name: str, access: type[ByteAccess | WordAccess]) -> PlantedFault:
    real = "access-bytes" if issubclass(access, ByteAccess) else "access-words"
    return variant(name, real, access, lambda module: access(module).module())


FAULTS = (
    _sizing("size-rounded-down", round_down),
    _sizing("run-time-size-rounded-down", round_down_at_run_time),
    _sizing("size-1-modulo-8", round_up_by_six),
    _access("size-7-modulo-8", DropsSeventh),
    _access("padded-in-kernel-only", PadsKernelOnly),
    _access("offset-ignored", IgnoresOffset),
    _access("neighbours-overwritten", OverwritesNeighbours),
    _access("store-not-cleared", NeverClears),
    _access("store-not-atomic", Races),
    _access("i64-cut-to-32", LoadsLowWord),
)
