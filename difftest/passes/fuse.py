"""Fuses elementwise chains: a kernel recomputes what it would load at its own id.

The kernels that this leaves unread are for `dce`.
"""

from difftest.ir.builder import Builder
from difftest.ir.module import Kernel, Module
from difftest.ir.ops import kernel
from difftest.ir.program import Op, Value, walk
from difftest.passes.rewrite import (
    apply_rule,
    buffers_rewritten,
    lowering,
    rewrite_kernel,
    with_kernels,
)

MAX_INLINED_OPS = 120
"""Each consumer gets its own copy of a producer, so a chain of diamonds would keep doubling."""


class Fuser:
    def __init__(self, module: Module) -> None:
        self.source = module
        self.producers: dict[int, Kernel] = {}
        self.changing = buffers_rewritten(module)

    def module(self) -> Module:
        return with_kernels(self.source, map(self.kernel, self.source.kernels))

    def reads_own_element(self, consumer: Kernel, load: Op, item: Value | None) -> bool:
        producer = self.producers[load.attr("buffer")]
        return producer.items == 1 or (
            load.operands[0] == item and producer.items == consumer.items
        )

    def kernel(self, body: Kernel) -> Kernel:
        item: Value | None = None

        def inline(buffer: int, build: Builder) -> Value:
            *compute, store = self.producers[buffer].ops
            renamed: dict[Value, Value] = {}
            apply_rule(build, compute, rule, renamed)
            return renamed[store.operands[0]]

        def rule(op: Op, build: Builder) -> Value | None:
            nonlocal item
            if op.kind is kernel.ID:
                item = build.once("item", lambda: build.op(kernel.ID))
                return item
            buffer = op.attr("buffer")
            if op.kind is not kernel.LOAD or buffer not in self.producers:
                return None
            if not self.reads_own_element(body, op, item):
                return None
            return build.once(("inlined", buffer), lambda: inline(buffer, build))

        fused = rewrite_kernel(body, rule)
        if self.can_be_copied(fused):
            self.producers[fused.ops[-1].attr("buffer")] = fused
        return fused

    def can_be_copied(self, body: Kernel) -> bool:
        """It is short, and ends in its one store, to a temporary that no loop changes later."""
        ops = list(walk(body.ops))
        if len(ops) > MAX_INLINED_OPS or [op for op in ops if op.kind.writes_memory] != [
            body.ops[-1]
        ]:
            return False
        written = body.ops[-1].attr("buffer")
        return self.source.buffers[written].role == "temporary" and written not in self.changing


@lowering("fuse", after=("outline",), before=("vectorize", "freeze-stores"))
def fuse(module: Module) -> Module:
    return Fuser(module).module()
