"""Keeps one element's poison from spoiling the others that share its byte or word.

A program may make poison and drop it later, so a temporary may hold some. An output may not.
"""

from functools import partial

from difftest.ir.builder import Builder
from difftest.ir.module import Kernel, Module
from difftest.ir.ops import arith, kernel
from difftest.ir.program import Op
from difftest.passes.rewrite import lowering, rewrite_kernel, with_kernels


def _may_make_poison(body: Kernel) -> bool:
    constants = {op.result: op.attr("value") for op in body.ops if op.kind is arith.CONSTANT}
    return any(
        op.flags
        or (op.kind in arith.SHIFTS and max(constants.get(op.operands[1], [64])) >= op.type.bits)
        for op in body.ops
    )


def _freeze_store(module: Module, op: Op, build: Builder) -> tuple[()] | None:
    if op.kind is not kernel.STORE or module.buffers[op.attr("buffer")].role != "temporary":
        return None
    build.store(build.op(kernel.FREEZE, op.operands[0]), op.attr("buffer"), op.operands[1])
    return ()


@lowering("freeze-stores", after=("outline",), before=("access-bytes",))
def freeze_stores(module: Module) -> Module:
    rule = partial(_freeze_store, module)
    return with_kernels(
        module,
        (rewrite_kernel(body, rule) if _may_make_poison(body) else body for body in module.kernels),
    )
