"""Every op, declared once: its signature, its syntax and what its operands must satisfy."""

from difftest.ir.ops import arith, kernel, tensor, tosa, vector
from difftest.ir.ops.kind import KINDS, OpKind

LANGUAGE: dict[str, OpKind] = {name: kind for name, kind in KINDS.items() if kind.in_programs}
"""The ops that a program may hold, by their MLIR names."""

__all__ = ["LANGUAGE", "arith", "kernel", "tensor", "tosa", "vector"]
