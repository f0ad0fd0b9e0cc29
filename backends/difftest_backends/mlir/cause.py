"""Says which of MLIR's failures are one fault, where the pass and the message do not."""

import re

from difftest.engine.verdict import Verdict
from difftest.ir.ops import vector
from difftest.ir.program import Op, Program
from difftest_backends.llvm.cause import UNEVEN_FOLD

_FOLDER = re.compile(r"\w+ in (mlir::[\w:]+Op::fold)\b")
_MERGES_CONSTANTS = re.compile(r"(AddI|SubI)\w*(Add|Sub)Constant")


def root_of_pattern(pattern: str, verdict: Verdict) -> str:
    """Several patterns add up the constants of two ops, and merge their flags with one function."""
    if _MERGES_CONSTANTS.search(pattern) and "poison" in verdict.message:
        return "the patterns that merge two constants of addi or subi keep the flags"
    return ""


def root_in_lowering(program: Program) -> str:
    """`mlir-translate` has LLVM fold whatever depends on no argument."""
    varying = set(program.arguments)
    for op in program.ops:
        if not varying.isdisjoint(op.operands):
            varying.update(op.results)
        elif op.kind is vector.BITCAST:
            narrow, wide = sorted((op.operands[0].type.bits, op.type.bits))
            if wide % narrow:
                return UNEVEN_FOLD
    return ""


def _group(op: Op) -> str:
    """Ops that passes handle with one piece of code."""
    if op.kind.name.startswith("math."):
        return "a math op"
    return "a tensor slice" if re.fullmatch(r"tensor\.\w+_slice", op.kind.name) else op.kind.name


def root_of_stop(guilty: str, program: Program, message: str) -> str:
    """With no assertions, one mistake crashes on some types and fails to verify on others."""
    if folder := _FOLDER.match(message):
        return f"a crash in {folder[1]}"
    ops = [op for op in program.ops if op.kind.family != "constant"]
    return f"{guilty} stops on {_group(ops[0])}" if len(ops) == 1 else ""
