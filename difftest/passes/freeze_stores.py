"""Keeps one element's poison from spoiling the others that share its byte or word.

A program may make poison and drop it later, so a temporary may hold some. An output may not,
unless a loop overwrites it.
"""

from functools import partial

from difftest.ir.builder import Builder
from difftest.ir.module import Kernel, Module
from difftest.ir.ops import kernel
from difftest.ir.program import Op, walk
from difftest.passes.rewrite import (
    buffers_rewritten,
    buffers_written,
    lowering,
    rewrite_kernel,
    with_kernels,
)


def _may_hold_poison(body: Kernel, poisoned: set[int]) -> bool:
    constants = {op.result: op.attr("value") for op in walk(body.ops) if op.kind.constant}
    return any(
        op.flags
        or (op.kind.reads_memory and op.attr("buffer") in poisoned)
        or (op.kind.shifts and max(constants.get(op.operands[1], [64])) >= op.type.bits)
        for op in walk(body.ops)
    )


def _freeze_store(temporaries: set[int], op: Op, build: Builder) -> tuple[()] | None:
    if op.kind is not kernel.STORE or op.attr("buffer") not in temporaries:
        return None
    build.store(build.op(kernel.FREEZE, op.operands[0]), op.attr("buffer"), op.operands[1])
    return ()


@lowering("freeze-stores", after=("outline",), before=("access-bytes",))
def freeze_stores(module: Module) -> Module:
    temporaries = {n for n, buffer in enumerate(module.buffers) if buffer.role == "temporary"}
    temporaries |= buffers_rewritten(module)
    if not temporaries:
        return module
    rule = partial(_freeze_store, temporaries)
    written = [buffers_written(body.ops) & temporaries for body in module.kernels]
    # A temporary that nothing writes stands for `tensor.empty`.
    poisoned, kernels = temporaries.difference(*written), []
    for body, stored in zip(module.kernels, written, strict=True):
        freezes = stored and _may_hold_poison(body, poisoned)
        kernels.append(rewrite_kernel(body, rule) if freezes else body)
        if freezes:
            poisoned |= stored
    return with_kernels(module, kernels)
