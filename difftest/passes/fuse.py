"""Fuses elementwise chains: a kernel recomputes what it would load at its own id.

The kernels that this leaves unread are for `dce`.
"""

from difftest.ir.builder import Builder
from difftest.ir.module import Kernel, Module
from difftest.ir.ops import kernel
from difftest.ir.program import Op, Value
from difftest.passes.rewrite import apply_rule, lowering, rewrite_kernel, with_kernels

MAX_INLINED_OPS = 120
"""Each consumer gets its own copy of a producer, so a chain of diamonds would keep doubling."""


class Fuser:
    def __init__(self, module: Module) -> None:
        self.source = module
        self.producers: dict[int, Kernel] = {}

    def module(self) -> Module:
        return with_kernels(self.source, map(self.kernel, self.source.kernels))

    def reads_own_element(self, consumer: Kernel, load: Op, item: Value | None) -> bool:
        producer = self.producers[load.attr("buffer")]
        return producer.items == 1 or (
            load.operands[0] == item and producer.items == consumer.items
        )

    def kernel(self, body: Kernel) -> Kernel:
        item: Value | None = None
        inlined: dict[int, Value] = {}

        def rule(op: Op, build: Builder) -> Value | None:
            nonlocal item
            if op.kind is kernel.ID:
                item = item or build.op(kernel.ID)
                return item
            buffer = op.attr("buffer")
            if op.kind is not kernel.LOAD or buffer not in self.producers:
                return None
            if not self.reads_own_element(body, op, item):
                return None
            if buffer not in inlined:
                *compute, store = self.producers[buffer].ops
                renamed: dict[Value, Value] = {}
                apply_rule(build, compute, rule, renamed)
                inlined[buffer] = renamed[store.operands[0]]
            return inlined[buffer]

        fused = rewrite_kernel(body, rule)
        written = fused.ops[-1].attr("buffer")
        if self.source.buffers[written].role == "temporary" and len(fused.ops) <= MAX_INLINED_OPS:
            self.producers[written] = fused
        return fused


@lowering("fuse", after=("outline",), before=("vectorize", "freeze-stores"))
def fuse(module: Module) -> Module:
    return Fuser(module).module()
