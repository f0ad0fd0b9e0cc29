"""A program becomes buffers and kernels: a kernel for each op, a work item for each element."""

from difftest.ir.module import Module
from difftest.ir.program import Program
from difftest.passes import outline_control, outline_nests
from difftest.passes.outliner import Outliner, Rules
from difftest.passes.rewrite import lowering

RULES: Rules = {**outline_control.RULES, **outline_nests.RULES}


@lowering("outline", after=("lower-linalg",), before=("outline",))
def outline(program: Program) -> Module:
    return Outliner(program, RULES).module()
