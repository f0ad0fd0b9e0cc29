"""Loads and stores become ones of 32-bit words. Buffers round up to whole words.

Work items share words, so a narrow store is two atomics: one clears its slot, and one sets it.
"""

from difftest.ir.builder import Builder
from difftest.ir.expr import ceil_div
from difftest.ir.module import Layout, Module
from difftest.ir.ops import kernel
from difftest.ir.program import Op, Value
from difftest.ir.types import I32, Type
from difftest.passes.access_bytes import NEEDED_FIRST
from difftest.passes.rewrite import lowering, rewrite

WORD = Type(I32)


class WordAccess:
    def __init__(self, module: Module) -> None:
        self.source = module

    def module(self) -> Module:
        buffers = tuple(
            buffer._replace(view=Layout(32, 32), nbytes=ceil_div(buffer.nbytes, 4) * 4)
            for buffer in self.source.buffers
        )
        return rewrite(self.source, self.access)._replace(buffers=buffers)

    def access(self, op: Op, build: Builder) -> Value | tuple[()] | None:
        if op.kind is not kernel.LOAD and op.kind is not kernel.STORE:
            return None
        buffer = op.attr("buffer")
        index, (bits, slot) = build.symbol(op.operands[-1]), self.source.buffers[buffer].view
        if slot == 64:
            low, high = build.compute(index * 2), build.compute(index * 2 + 1)
            if op.kind is kernel.LOAD:
                return build.resize(self.load_pair(build, buffer, low, high), bits)
            value = build.resize(op.operands[0], 64)
            build.store(build.resize(value, 32), buffer, low)
            build.store(build.resize(build.shrui(value, 32), 32), buffer, high)
            return ()
        word, offset = build.compute(index // (32 // slot)), index % (32 // slot) * slot
        if op.kind is kernel.LOAD:
            loaded = build.load(buffer, word, WORD)
            return build.resize(
                build.shrui(loaded, build.compute(offset)) if offset else loaded, bits
            )
        value = build.resize(op.operands[0], 32)
        if slot == 32:
            build.store(value, buffer, word)
        else:
            shift = build.compute(offset)
            mask = build.shli(build.constant(2**slot - 1, WORD), shift)
            self.store_part(build, buffer, word, mask, build.shli(value, shift))
        return ()

    def load_pair(self, build: Builder, buffer: int, low: Value, high: Value) -> Value:
        words = [build.resize(build.load(buffer, address, WORD), 64) for address in (low, high)]
        return build.ori(words[0], build.shli(words[1], 32))

    def store_part(
        self, build: Builder, buffer: int, word: Value, mask: Value, bits: Value
    ) -> None:
        build.multiple(kernel.ATOMIC_AND, build.xori(mask, -1), word, buffer=buffer)
        build.multiple(kernel.ATOMIC_OR, bits, word, buffer=buffer)


@lowering(
    "access-words",
    after=NEEDED_FIRST,
    before=("access-bytes", "vectorize"),
    stands_for=("access-bytes",),
)
def access_words(module: Module) -> Module:
    return WordAccess(module).module()
