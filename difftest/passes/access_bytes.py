"""Loads and stores become ones of whole bytes.

Targets have no 8-bit atomics, so each byte of a packed result gets one work item, which computes
all of that byte's elements. A kernel of one work item has none to race with, so its loops store an
element by reading its byte, changing it and writing it back.
"""

from difftest.ir.builder import Builder
from difftest.ir.expr import Size, ceil_div, combine
from difftest.ir.module import MACHINE_WIDTHS, Kernel, Layout, Module
from difftest.ir.ops import kernel
from difftest.ir.program import Op, Value
from difftest.ir.types import I8, Type, vector
from difftest.passes.rewrite import apply_rule, lowering, rewrite_kernel

NEEDED_FIRST = ("lower-table", "lower-bitcast", "freeze-stores")


class ByteAccess:
    def __init__(self, module: Module) -> None:
        self.source = module

    def module(self) -> Module:
        buffers = tuple(
            buffer._replace(view=Layout(max(buffer.view.slot, 8), max(buffer.view.slot, 8)))
            for buffer in self.source.buffers
        )
        if buffers == self.source.buffers:
            return self.source
        return Module(self.source.sizes, buffers, tuple(map(self.kernel, self.source.kernels)))

    def view(self, op: Op) -> Layout:
        return self.source.buffers[int(op.attr("buffer"))].view

    def kernel(self, body: Kernel) -> Kernel:
        if body.items != 1 and self.view(body.ops[-1]).slot < 8:
            return self.one_item_per_byte(body)
        return rewrite_kernel(body, self.access, self.is_partial)

    def is_partial(self, op: Op) -> bool:
        return op.kind.accesses_memory and self.view(op).bits not in MACHINE_WIDTHS

    def access(self, op: Op, build: Builder) -> Value | tuple[()] | None:
        if op.kind is kernel.LOAD:
            return self.load(op, build)
        if op.kind is not kernel.STORE:
            return None
        (value, address), slot = op.operands, self.view(op).slot
        if (
            slot < 8
            and value.type.is_scalar
            and self.source.buffers[op.attr("buffer")].elements != 1
        ):
            self.store_in_byte(op, build)
            return ()
        if slot < 8 and not value.type.is_scalar:
            cells = build.op(kernel.PACK, value)
        else:
            cells = build.resize(value, max(slot, 8))
        build.store(cells, op.attr("buffer"), address)
        return ()

    def store_in_byte(self, op: Op, build: Builder) -> None:
        (value, address), buffer, slot = op.operands, op.attr("buffer"), self.view(op).slot
        index = build.symbol(address)
        byte = build.compute(index // (8 // slot))
        shift = build.resize(build.compute(self.offset_in_byte(index, slot)), 8)
        mask = build.shli(build.constant(2**slot - 1, Type(I8)), shift)
        others = build.andi(build.load(buffer, byte, Type(I8)), build.xori(mask, -1))
        build.store(build.ori(others, build.shli(build.resize(value, 8), shift)), buffer, byte)

    def load(self, op: Op, build: Builder) -> Value:
        (address,), buffer, (bits, slot) = op.operands, op.attr("buffer"), self.view(op)
        if slot >= 8:
            return build.resize(build.load(buffer, address, op.type.with_bits(slot)), bits)
        if not op.type.is_scalar:
            cells = build.load(buffer, address, vector([(op.type.count * bits + 7) // 8], I8))
            return build.op(kernel.UNPACK, cells, to=op.type)
        index, per_byte = build.symbol(address), 8 // slot
        byte = build.load(buffer, build.compute(index // per_byte), Type(I8))
        shift = self.offset_in_byte(index, slot)
        amount = shift if isinstance(shift, int) else build.resize(build.compute(shift), 8)
        return build.resize(build.shrui(byte, amount) if shift else byte, bits)

    def offset_in_byte(self, index: Size, slot: int) -> Size:
        return index % (8 // slot) * slot

    def one_item_per_byte(self, body: Kernel) -> Kernel:
        """`body` ends in its one store, at its own id."""
        *compute, store = body.ops
        count, slot = body.items, self.view(store).slot
        per_byte, build = 8 // slot, Builder()
        items = ceil_div(count, per_byte)
        item = 0 if items == 1 else build.symbol(build.op(kernel.ID))
        byte = None
        for place in range(min(per_byte, count) if isinstance(count, int) else per_byte):
            index = item * per_byte + place
            if not isinstance(count, int) or place > (count - 1) % per_byte:
                # The last byte's spare places repeat the last element, which is safe to compute.
                index = combine("min", index, count - 1)
            element = build.resize(self._element(build, compute, index)[store.operands[0]], 8)
            byte = element if byte is None else build.ori(byte, build.shli(element, place * slot))
        assert byte is not None
        build.store(byte, store.attr("buffer"), build.compute(item))
        return Kernel(items, tuple(build.ops))

    def _element(self, build: Builder, ops: list[Op], index: Size) -> dict[Value, Value]:
        def at_index(op: Op, build: Builder) -> Value | tuple[()] | None:
            return build.compute(index) if op.kind is kernel.ID else self.access(op, build)

        renamed: dict[Value, Value] = {}
        apply_rule(build, ops, at_index, renamed)
        return renamed


@lowering("access-bytes", after=NEEDED_FIRST, before=("access-bytes",))
def access_bytes(module: Module) -> Module:
    return ByteAccess(module).module()
