"""Removes the ops, kernels and buffers that no result depends on."""

from difftest.ir.builder import Builder
from difftest.ir.edit import assemble, live_ops
from difftest.ir.module import Kernel, Module
from difftest.ir.program import Op, Program
from difftest.passes.rewrite import Form, buffers_read, buffers_written, lowering


def _renumbered(op: Op, numbers: dict[int, int]) -> Op:
    if op.kind.regions:
        regions = (
            region._replace(ops=tuple(_renumbered(inner, numbers) for inner in region.ops))
            for region in op.regions
        )
        return op.with_attrs(regions=tuple(regions))
    return op.with_attrs(buffer=numbers[op.attr("buffer")]) if op.kind.accesses_memory else op


def _sweep(module: Module) -> Module:
    needed = {n for n, buffer in enumerate(module.buffers) if buffer.role in ("input", "output")}
    live: list[tuple[Kernel, list[Op]]] = []
    for body in reversed(module.kernels):
        if needed & buffers_written(body.ops):
            live.insert(0, (body, live_ops(body.ops)))
            needed |= buffers_read(live[0][1]) | buffers_written(body.ops)
    numbers = {old: new for new, old in enumerate(sorted(needed))}
    kernels = []
    for body, ops in live:
        build = Builder()
        build.replay([_renumbered(op, numbers) for op in ops], {})
        kernels.append(Kernel(body.items, tuple(build.ops)))
    return Module(module.sizes, tuple(module.buffers[old] for old in numbers), tuple(kernels))


@lowering("dce")
def dce(ir: Form) -> Form:
    swept = assemble(ir.arguments, ir.ops, ir.results) if isinstance(ir, Program) else _sweep(ir)
    return ir if swept == ir else swept
