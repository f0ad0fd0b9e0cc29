"""Every op, declared once: its signature, its syntax and what its operands must satisfy."""

from difftest.ir.ops import (
    arith,
    kernel,
    scf,
    tensor,
    tosa,
    tosa_control,
    tosa_layers,
    tosa_layout,
    vector,
)
from difftest.ir.ops.kind import KINDS, OpKind

LANGUAGE: dict[str, OpKind] = {name: kind for name, kind in KINDS.items() if kind.in_programs}
"""The ops that a program may hold, by their MLIR names."""

STRAIGHT_LINE = {name: kind for name, kind in LANGUAGE.items() if not kind.structured}

__all__ = [
    "LANGUAGE",
    "STRAIGHT_LINE",
    "arith",
    "kernel",
    "scf",
    "tensor",
    "tosa",
    "tosa_control",
    "tosa_layers",
    "tosa_layout",
    "vector",
]
